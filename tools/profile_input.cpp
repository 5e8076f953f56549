#include "tools/profile_input.h"

#include "common/format/profile_file.h"
#include "common/text/error.h"
#include "common/text/files.h"
#include "common/text/text.h"
#include "tools/progress.h"
#include "tools/symbol_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxProfileBytes = std::size_t{16} << 30;

} // namespace

std::string newestHere(bool (*isWanted)(const fs::directory_entry &)) {
  std::pair<fs::file_time_type, std::string> newest{fs::file_time_type::min(), ""};
  for (const fs::directory_entry &entry : fs::directory_iterator("."))
    if (isWanted(entry))
      newest = std::max(newest, {entry.last_write_time(), entry.path().filename()});
  return newest.second;
}

std::string profileOrNewest(const std::string &path) {
  if (!path.empty())
    return path;
  std::string newest = newestHere([](const fs::directory_entry &entry) {
    return entry.path().extension() == profileExtension && entry.is_regular_file();
  });
  if (newest.empty())
    throw Error(fmt::format("no *{} file in {}; name a profile, or first run a program that was "
                            "compiled with 'tickwood cc'",
                            profileExtension, fs::current_path().string()));
  fmt::print(stderr, "Reading {}\n", printable(newest));
  return newest;
}

Profile loadProfile(const std::string &path) {
  Profile profile = readProfile(path);
  resolveRemainingSamples(profile);
  return profile;
}

Profile readProfile(const std::string &path) {
  const Progress progress("Reading " + printable(path));
  const std::string bytes = readFile(path, "profile", maxProfileBytes);
  try {
    std::string damage;
    Profile profile = decodeProfile(bytes, &damage);
    if (!damage.empty())
      fmt::print(stderr, "tickwood: warning: {}: {}\n", printable(path), damage);
    return profile;
  } catch (const Error &error) {
    throw Error(fmt::format("{}: {}", path, error.what()));
  }
}

} // namespace tickwood
