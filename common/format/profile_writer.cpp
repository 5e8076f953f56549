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
  schema::FieldWriter field(message);
  if (content == PartContent::Detail) {
    for (FunctionIndex index = 0, count = functionsInUse(profile); index < count; ++index)
      field(schema::FunctionsField, Function{.id = profile.functions[index].id});
  } else {
    field(schema::RunField, profile.run);
    field(schema::FunctionsField, profile.functions);
    field(schema::SpotsField, profile.spots);
    field(schema::BinariesField, profile.binaries);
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
