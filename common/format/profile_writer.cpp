#include "common/format/profile_file.h"
#include "common/format/profile_schema.h"
#include "common/text/hash.h"

#include <protozero/pbf_writer.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace tickwood {
namespace {

static_assert(std::endian::native == std::endian::little, "headers are stored little-endian");

using protozero::pbf_tag_type;

/// Integers are always written, since protozero would drop an empty message from its list.
class FieldWriter {
public:
  explicit FieldWriter(protozero::pbf_writer &message) : message(message) {}

  template <typename Value> void operator()(pbf_tag_type tag, const Value &value) {
    if constexpr (std::is_same_v<Value, double>) {
      if (value != 0)
        message.add_double(tag, value);
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      message.add_uint64(tag, static_cast<std::uint64_t>(value));
    } else if constexpr (std::is_same_v<Value, std::string>) {
      if (!value.empty())
        message.add_string(tag, value);
    } else if constexpr (std::is_same_v<Value, CallTree>) {
      (*this)(tag, value.paths().subspan(1));
    } else if constexpr (std::is_same_v<Value, std::vector<double>>) {
      for (const double element : value)
        message.add_double(tag, element);
    } else if constexpr (std::ranges::range<Value>) {
      for (const auto &element : value)
        (*this)(tag, element);
    } else {
      writeMessage(tag, value);
    }
  }

private:
  void writeMessage(pbf_tag_type tag, const auto &value) {
    protozero::pbf_writer nested(message, tag);
    schema::fields(value, FieldWriter(nested));
  }

  protozero::pbf_writer &message;
};

template <typename Header> std::string_view bytesOf(const Header &header) {
  return {reinterpret_cast<const char *>(&header), sizeof header};
}

FunctionIndex functionsInUse(const Profile &profile) {
  FunctionIndex count = 0;
  for (const ProcessDetail &process : profile.processes)
    for (const ThreadDetail &thread : process.threads)
      for (const CallPath &path : thread.tree.paths().subspan(1))
        count = std::max(count, path.function + 1);
  return count;
}

void appendPart(std::string &bytes, const Profile &profile, PartContent content) {
  const std::size_t start = bytes.size();
  bytes.resize(start + sizeof(schema::PartHeader));
  protozero::pbf_writer message(bytes);
  FieldWriter field(message);
  if (content == PartContent::Detail) {
    for (FunctionIndex index = 0, count = functionsInUse(profile); index < count; ++index)
      field(schema::FunctionsField, Function{.id = profile.functions[index].id});
  } else {
    field(schema::RunField, profile.run);
    field(schema::FunctionsField, profile.functions);
  }
  if (content == PartContent::Totals)
    field(schema::TotalsField, profile.totals);
  else
    field(schema::ProcessesField, profile.processes);

  const auto body = std::string_view(bytes).substr(start + sizeof(schema::PartHeader));
  const schema::PartHeader header{.size = body.size(), .checksum = stableHash(body)};
  std::memcpy(&bytes[start], &header, sizeof header);
}

} // namespace

std::string encodeFileHeader(std::uint64_t partsSize) {
  const schema::FileHeader header{.version = profileVersion, .partsSize = partsSize};
  return std::string(schema::magic).append(bytesOf(header));
}

std::string encodePart(const Profile &profile, PartContent content) {
  std::string bytes;
  appendPart(bytes, profile, content);
  return bytes;
}

std::string encodeProfile(const Profile &profile) {
  std::string bytes = encodeFileHeader(0);
  const std::size_t headerSize = bytes.size();
  appendPart(bytes, profile,
             profile.processes.empty() ? PartContent::Totals : PartContent::Processes);
  bytes.replace(0, headerSize, encodeFileHeader(bytes.size() - headerSize));
  return bytes;
}

} // namespace tickwood
