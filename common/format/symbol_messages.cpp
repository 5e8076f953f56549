#include "common/format/symbol_messages.h"

#include "common/format/profile_schema.h"

namespace tickwood {
namespace schema {

void fields(Is<CodeAddress> auto &address, auto &&field) {
  field(1, address.binary);
  field(2, address.offset);
}

void fields(Is<SymbolQuery> auto &query, auto &&field) {
  field(1, query.binaries);
  field(2, query.addresses);
}

void fields(Is<SourceFrame> auto &frame, auto &&field) {
  field(1, frame.function);
  field(2, frame.file);
  field(3, frame.line);
  field(4, frame.fileHash);
}

void fields(Is<SymbolAnswer> auto &answer, auto &&field) {
  field(1, answer.address);
  field(2, answer.symbol);
  field(3, answer.frames);
  field(4, answer.loop);
  field(5, answer.vectorWidth);
  field(6, answer.whyScalar);
  field(7, answer.callee);
  field(8, answer.followsSystemCall);
}

void fields(Is<SymbolAnswers> auto &answers, auto &&field) {
  field(1, answers.answers);
  field(2, answers.notes);
}

} // namespace schema

std::string encodeSymbolQuery(const SymbolQuery &query) { return schema::encode(query); }
SymbolQuery decodeSymbolQuery(std::string_view bytes) { return schema::decode<SymbolQuery>(bytes); }
std::string encodeSymbolAnswers(const SymbolAnswers &answers) { return schema::encode(answers); }
SymbolAnswers decodeSymbolAnswers(std::string_view bytes) {
  return schema::decode<SymbolAnswers>(bytes);
}

} // namespace tickwood
