#include "tools/report/source_files.h"

#include "common/text/error.h"
#include "common/text/files.h"
#include "common/text/hash.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <optional>

namespace tickwood {
namespace {

constexpr std::size_t maxSourceBytes = std::size_t{64} << 20;
constexpr std::size_t maxSourceLineLength = 400;
constexpr std::size_t tabWidth = 8;

std::optional<std::string> readSource(const std::string &path) {
  // Opening a pipe could wait for ever.
  if (std::error_code error; !std::filesystem::is_regular_file(path, error))
    return std::nullopt;
  try {
    return readFile(path, "source", maxSourceBytes);
  } catch (const Error &) {
    return std::nullopt;
  }
}

bool hasSourceSuffix(const std::string &path) {
  constexpr auto suffixes = std::to_array<std::string_view>(
      {".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cppm", ".cu",  ".cuh", ".h",   ".hh",
       ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tcc",  ".tpp", ".def", ".f",   ".for",
       ".fpp", ".ftn", ".f77", ".f90", ".f95", ".f03",  ".f08", ".f18", ".txx", ".ixx"});
  std::string suffix = std::filesystem::path(path).extension();
  std::ranges::transform(suffix, suffix.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::find(suffixes, suffix) != suffixes.end();
}

std::vector<std::string> sourceLines(std::string_view text) {
  if (constexpr std::string_view byteOrderMark = "\xef\xbb\xbf"; text.starts_with(byteOrderMark))
    text.remove_prefix(byteOrderMark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find_first_of("\r\n")));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return lines;
}

SourceFile loadSource(const std::string &path, const std::set<std::uint64_t> &hashes) {
  const auto isAsCompiled = [&](const std::optional<std::string> &text) {
    return text && hashes == std::set{stableHash(*text)};
  };
  const bool canTell = !hashes.empty();
  const std::optional<std::string> text = readSource(path);
  if (isAsCompiled(text))
    return {sourceLines(*text)};
  for (std::size_t slash = path.find('/'); canTell && slash != notFound;
       slash = path.find('/', slash + 1))
    if (const auto moved = readSource(path.substr(slash + 1)); isAsCompiled(moved))
      return {sourceLines(*moved)};
  if (!text)
    return {.caveat = "the source was not found"};
  const std::string changed = "the source has changed since the build";
  // Someone else's profile could name any file, and reports are passed on.
  if (!hasSourceSuffix(path))
    return {.caveat = canTell ? changed : "not shown, since it may not be source code"};
  return {sourceLines(*text), canTell ? changed + ", so text and lines may not match" : ""};
}

} // namespace

std::string SourceFile::line(std::uint32_t number) const {
  if (number == 0 || number > lines.size())
    return {};
  std::string_view rest = lines[number - 1];
  rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
  std::string text;
  for (std::size_t tab = 0; (tab = rest.find('\t')) != notFound; rest.remove_prefix(tab + 1)) {
    text += printable(rest.substr(0, tab));
    text.append(tabWidth - (text.size() % tabWidth), ' ');
  }
  text += printable(rest);
  return elide(std::move(text), maxSourceLineLength);
}

SourceFiles::SourceFiles(const Profile &profile) {
  for (const auto &[id, spot] : profile.spots)
    if (spot.fileHash != 0)
      hashes[spot.file].insert(spot.fileHash);
}

const SourceFile &SourceFiles::find(const std::string &path) {
  const auto [entry, isNew] = files.try_emplace(path);
  if (isNew)
    entry->second = loadSource(path, hashes[path]);
  return entry->second;
}

} // namespace tickwood
