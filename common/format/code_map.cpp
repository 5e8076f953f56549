#include "common/format/code_map.h"

#include "common/format/message.h"

#include <algorithm>

namespace tickwood {
namespace schema {

void fields(Is<CodeMap::File> auto &file, auto &&field) {
  field(1, file.path);
  field(2, file.hash);
}

void fields(Is<CodeMap::Line> auto &line, auto &&field) {
  field(1, line.caller);
  field(2, line.function);
  field(3, line.file);
  field(4, line.number);
}

void fields(Is<CodeMap::Loop> auto &loop, auto &&field) {
  field(1, loop.line);
  field(2, loop.width);
  field(3, loop.reason);
}

void fields(Is<CodeMap::Place> auto &place, auto &&field) {
  field(1, place.line);
  field(2, place.loop);
  field(3, place.callee);
}

/// The symbol comes first, so that a reader can pass over the rest.
void fields(Is<CodeMap> auto &map, auto &&field) {
  field(1, map.symbolHash);
  field(2, map.firstDiscriminator);
  field(3, map.files);
  field(4, map.lines);
  field(5, map.loops);
  field(6, map.places);
}

} // namespace schema

namespace {

/// Takes the place of a version: a reader skips the maps of another layout.
constexpr protozero::pbf_tag_type mapField = 1;

void checkIndexes(const CodeMap &map) {
  bool isSound = !map.places.empty();
  for (std::size_t index = 0; index < map.lines.size(); ++index)
    isSound &= map.lines[index].caller <= index && map.lines[index].file - 1 < map.files.size();
  for (const CodeMap::Loop &loop : map.loops)
    isSound &= loop.line - 1 < map.lines.size();
  for (const CodeMap::Place &place : map.places)
    isSound &= place.line <= map.lines.size() && place.loop <= map.loops.size();
  schema::require(isSound, "an index is out of range");
}

} // namespace

void appendCodeMap(std::string &section, const CodeMap &map) {
  protozero::pbf_writer writer(section);
  schema::FieldWriter{writer}(mapField, map);
}

std::vector<CodeMap> readCodeMaps(std::string_view section,
                                  const std::function<bool(std::uint64_t)> &isWanted) try {
  std::vector<CodeMap> maps;
  for (protozero::pbf_reader reader(section.data(), section.size());
       reader.next(mapField, protozero::pbf_wire_type::length_delimited);) {
    const protozero::data_view bytes = reader.get_view();
    protozero::pbf_reader start(bytes);
    if (start.next(1, protozero::pbf_wire_type::varint) && isWanted(start.get_uint64()))
      checkIndexes(maps.emplace_back(schema::decode<CodeMap>({bytes.data(), bytes.size()})));
  }
  return maps;
} catch (const protozero::exception &error) {
  throw schema::Malformed(error.what());
}

} // namespace tickwood
