#include "common/format/trace_codec.h"

#include "common/text/error.h"
#include "common/text/hash.h"

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

namespace tickwood::trace {
namespace {

using protozero::pbf_wire_type;

enum DefinitionField : std::uint8_t { NumbersField = 1, TextsField };

void require(bool condition, const char *cause) {
  if (!condition) [[unlikely]]
    throw Error(cause);
}

Definition decodeDefinition(Definition::Kind kind, protozero::pbf_reader message) {
  Definition definition{.kind = kind};
  while (message.next()) {
    require(message.wire_type() == pbf_wire_type::length_delimited, "a field has the wrong type");
    if (message.tag() == NumbersField) {
      for (const std::uint64_t number : message.get_packed_uint64())
        definition.numbers.push_back(number);
    } else {
      definition.texts.push_back(message.get_string());
    }
  }
  return definition;
}

template <typename Word> Word takeWord(std::string_view &bytes) {
  require(bytes.size() >= sizeof(Word), "an event is cut short");
  Word word = 0;
  bytes.copy(reinterpret_cast<char *>(&word), sizeof word);
  bytes.remove_prefix(sizeof word);
  return word;
}

std::uint64_t takeVarint(std::string_view &bytes) {
  const char *at = bytes.data();
  const char *end = at + bytes.size();
  try {
    const std::uint64_t value = protozero::decode_varint(&at, end);
    bytes = {at, end};
    return value;
  } catch (const protozero::exception &) {
    throw Error("an event is cut short");
  }
}

std::size_t fieldsNeeded(EventKind kind) {
  switch (kind) {
  case EventKind::Exit:
  case EventKind::Gap:
  case EventKind::Pause:
    return 0;
  case EventKind::Created:
  case EventKind::Destroyed:
  case EventKind::Sample:
    return 2;
  case EventKind::Send:
  case EventKind::Post:
    return 4;
  case EventKind::Receive:
  case EventKind::Collective:
    return 5;
  default:
    return 1;
  }
}

void decodeLongEvent(std::string_view &bytes, Event &event) {
  event.kind = static_cast<EventKind>(takeWord<std::uint8_t>(bytes) >> 2);
  require(event.kind <= EventKind::Last, "an event is of an unknown kind");
  event.ticks += takeVarint(bytes);
  const std::size_t needed = fieldsNeeded(event.kind);
  event.fieldCount = event.kind <= EventKind::Exit ? needed : takeVarint(bytes);
  require(event.fieldCount >= needed && event.fieldCount <= mostFields,
          "an event has the wrong number of fields");
  for (std::size_t index = 0; index < event.fieldCount; ++index)
    event.fields[index] = takeVarint(bytes);
}

} // namespace

std::uint64_t Definition::number(std::size_t index) const {
  require(index < numbers.size(), "a definition lacks a number");
  return numbers[index];
}

const std::string &Definition::text(std::size_t index) const {
  require(index < texts.size(), "a definition lacks a text");
  return texts[index];
}

void appendDefinition(std::string &bytes, const Definition &definition) {
  protozero::pbf_writer block(bytes);
  protozero::pbf_writer message(block, definition.kind);
  message.add_packed_uint64(NumbersField, definition.numbers.begin(), definition.numbers.end());
  for (const std::string &text : definition.texts)
    message.add_string(TextsField, text);
}

std::vector<Definition> decodeDefinitions(std::string_view bytes) try {
  std::vector<Definition> definitions;
  for (protozero::pbf_reader block(bytes.data(), bytes.size()); block.next();) {
    require(block.tag() <= Definition::End && block.wire_type() == pbf_wire_type::length_delimited,
            "a definition is of an unknown kind");
    const auto kind = static_cast<Definition::Kind>(block.tag());
    definitions.push_back(decodeDefinition(kind, block.get_message()));
  }
  return definitions;
} catch (const protozero::exception &) {
  throw Error("a definition is malformed");
}

Definition TracedFunction::definition() const {
  return {Definition::Function,
          {key, function.id, static_cast<std::uint64_t>(function.kind), function.line,
           static_cast<std::uint64_t>(function.hidden), static_cast<std::uint64_t>(isMark)},
          {function.name, function.signature, function.symbol, function.file, function.stage,
           function.eventClass}};
}

TracedFunction TracedFunction::of(const Definition &definition) {
  return {.key = static_cast<std::uint32_t>(definition.number(0)),
          .function{.id = definition.number(1),
                    .name = definition.text(0),
                    .signature = definition.text(1),
                    .symbol = definition.text(2),
                    .file = definition.text(3),
                    .line = static_cast<std::uint32_t>(definition.number(3)),
                    .kind = static_cast<FunctionKind>(definition.number(2)),
                    .stage = definition.text(4),
                    .eventClass = definition.text(5),
                    .hidden = definition.number(4) != 0},
          .isMark = definition.number(5) != 0};
}

BlockHeader headerOf(std::uint32_t stream, std::string_view contents) {
  return {.size = static_cast<std::uint32_t>(contents.size()),
          .stream = stream,
          .checksum = stableHash(contents, stream)};
}

void decodeEvent(std::string_view &bytes, Event &event) {
  if ((bytes.front() & 1) == 0) {
    event.kind = EventKind::Exit;
    event.ticks += takeWord<std::uint16_t>(bytes) >> 1;
    event.fieldCount = 0;
  } else if ((bytes.front() & 2) == 0) {
    const std::uint32_t word = takeWord<std::uint32_t>(bytes) >> 2;
    event.kind = EventKind::Enter;
    event.ticks += word >> shortEnterKeyBits;
    event.fieldCount = 1;
    event.fields[0] = word & ((1U << shortEnterKeyBits) - 1);
  } else {
    decodeLongEvent(bytes, event);
  }
}

} // namespace tickwood::trace
