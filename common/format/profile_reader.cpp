#include "common/format/profile_file.h"
#include "common/format/profile_schema.h"
#include "common/model/merge.h"
#include "common/text/error.h"
#include "common/text/hash.h"

#include <fmt/format.h>
#include <protozero/pbf_reader.hpp>

#include <cstring>

namespace tickwood {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

/// Far above any real time or count, and low enough that their sums and squares stay finite.
constexpr double maxFigure = 1e40;

[[noreturn]] void throwCorrupt(std::string_view cause) {
  throw Error(fmt::format("the profile is corrupt: {}", cause));
}

void require(bool condition, std::string_view cause) {
  if (!condition)
    throwCorrupt(cause);
}

std::string_view take(std::string_view &bytes, std::uint64_t size) {
  if (size > bytes.size())
    throw Error(fmt::format("the profile is cut short: {} bytes are missing", size - bytes.size()));
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename Header> Header takeHeader(std::string_view &bytes) {
  Header header{};
  take(bytes, sizeof header).copy(reinterpret_cast<char *>(&header), sizeof header);
  return header;
}

void expect(const pbf_reader &field, pbf_wire_type type) {
  require(field.wire_type() == type, "a field has the wrong type");
}

std::uint64_t readInteger(pbf_reader &field, std::uint64_t max) {
  expect(field, pbf_wire_type::varint);
  const std::uint64_t value = field.get_uint64();
  require(value <= max, "a number is out of range");
  return value;
}

template <typename Message> void readMessage(pbf_reader reader, Message &message);

/// Reads the field at which `field` stands; a repeated one is appended.
template <typename Value> void readField(pbf_reader &field, Value &value) {
  if constexpr (std::is_same_v<Value, double>) {
    expect(field, pbf_wire_type::fixed64);
    value = field.get_double();
    require(value >= 0 && value <= maxFigure, "a time or count is negative or out of range");
  } else if constexpr (std::is_enum_v<Value>) {
    value = static_cast<Value>(
        readInteger(field, static_cast<std::uint64_t>(schema::lastValue(value))));
  } else if constexpr (std::is_integral_v<Value>) {
    value = static_cast<Value>(readInteger(field, std::numeric_limits<Value>::max()));
  } else if constexpr (std::is_same_v<Value, std::string>) {
    expect(field, pbf_wire_type::length_delimited);
    value = field.get_string();
  } else if constexpr (std::is_same_v<Value, CallTree>) {
    CallPath path;
    readField(field, path);
    const PathIndex index = value.size();
    require(path.parent < index, "a call path comes before its parent");
    require(value.child(path.parent, path.function) == index, "a call path is listed twice");
    value.metrics(index) = path.metrics;
  } else if constexpr (std::is_same_v<Value, FunctionTable>) {
    Function function;
    readField(field, function);
    const FunctionIndex index = value.size();
    require(value.add(std::move(function)) == index, "a function is listed twice");
  } else if constexpr (std::ranges::range<Value>) {
    readField(field, value.emplace_back());
  } else {
    expect(field, pbf_wire_type::length_delimited);
    readMessage(field.get_message(), value);
  }
}

template <typename Message> void readMessage(pbf_reader reader, Message &message) {
  while (reader.next()) {
    const protozero::pbf_tag_type wanted = reader.tag();
    bool isKnown = false;
    schema::fields(message, [&](protozero::pbf_tag_type tag, auto &value) {
      if (tag == wanted) {
        isKnown = true;
        readField(reader, value);
      }
    });
    if (!isKnown)
      reader.skip();
  }
}

void checkReferences(const Profile &part) {
  const auto checkTree = [&](const CallTree &tree) {
    for (const CallPath &path : tree.paths().subspan(1))
      require(path.function < part.functions.size(), "a call path has an unknown function");
  };
  checkTree(part.totals.tree);
  for (const ProcessDetail &process : part.processes)
    for (const ThreadDetail &thread : process.threads)
      checkTree(thread.tree);
  require(part.totals.ranks == 0 || (part.totals.pathSpreads.size() == part.totals.tree.size() &&
                                     part.totals.functionSpreads.size() == part.functions.size()),
          "the totals do not match the call tree");
}

/// Returns the size of the parts that were written with the header.
std::uint64_t takeFileHeader(std::string_view &bytes) {
  if (bytes.empty())
    throw Error("the file is empty");
  if (!schema::magic.starts_with(bytes.substr(0, schema::magic.size())))
    throw Error("not a Tickwood profile");
  take(bytes, schema::magic.size());
  const auto header = takeHeader<schema::FileHeader>(bytes);
  if (header.version > profileVersion)
    throw Error(fmt::format("the profile has format version {}, and this Tickwood reads up to "
                            "version {}; use a newer Tickwood",
                            header.version, profileVersion));
  return header.partsSize;
}

} // namespace

Profile decodePart(std::string_view &bytes) {
  const auto header = takeHeader<schema::PartHeader>(bytes);
  const std::string_view body = take(bytes, header.size);
  require(stableHash(body) == header.checksum, "a checksum does not match");
  Profile part;
  try {
    readMessage(pbf_reader(body.data(), body.size()), part);
  } catch (const protozero::exception &error) {
    throwCorrupt(error.what());
  }
  checkReferences(part);
  return part;
}

Profile decodeProfile(std::string_view bytes) {
  const std::uint64_t partsSize = takeFileHeader(bytes);
  std::string_view parts = take(bytes, partsSize);
  Profile profile = decodePart(parts);
  const FunctionIndex functionsInTotals = profile.functions.size();
  const bool hasAppendedParts = !bytes.empty();
  for (std::string_view rest : {parts, bytes})
    while (!rest.empty())
      addProcesses(profile, decodePart(rest));
  if (profile.totals.ranks == 0 || hasAppendedParts)
    computeTotals(profile);
  else
    require(profile.functions.size() == functionsInTotals, "a rank has an unknown function");
  return profile;
}

} // namespace tickwood
