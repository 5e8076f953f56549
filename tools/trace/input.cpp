#include "tools/trace/input.h"

#include "common/format/profile_file.h"
#include "common/format/profile_schema.h"
#include "common/text/error.h"
#include "tools/profile_input.h"

#include <fmt/format.h>

#include <filesystem>
#include <fstream>

namespace tickwood::trace {
namespace {

namespace fs = std::filesystem;

std::string newestRun() {
  std::string newest = newestHere([](const fs::directory_entry &entry) {
    const fs::path extension = entry.path().extension();
    return entry.is_directory() ? extension == directoryExtension
                                : extension == profileExtension || extension == mergedExtension;
  });
  if (newest.empty())
    throw Error(fmt::format("no profile or trace in {}; name one, or first run a program with "
                            "TICKWOOD_TRACE=1",
                            fs::current_path().string()));
  return newest;
}

bool isProfile(const std::string &path) {
  std::string start(schema::magic.size(), '\0');
  return fs::is_regular_file(path) &&
         std::ifstream(path).read(start.data(), schema::magic.size()) && start == schema::magic;
}

Recording recordingOfProfile(const std::string &path) {
  const Profile profile = readProfile(path);
  const fs::path recorded = profile.run.trace;
  if (recorded.empty())
    throw Error(fmt::format("{} has no timeline; run the program with TICKWOOD_TRACE=1", path));
  // The two may have been moved together.
  const fs::path beside = fs::path(path).parent_path() / recorded.filename();
  if (!fs::exists(beside) && !fs::exists(recorded))
    throw Error(fmt::format("the timeline of {} is missing: it was recorded in {}; put that "
                            "directory beside the profile",
                            path, recorded.string()));
  const std::string directory = fs::exists(beside) ? beside : recorded;
  Recording recording = readRecording(directory);
  const auto isRecorded = [&](const ProcessDetail &process) {
    return std::ranges::count(recording.processes, process.startTime,
                              &RecordedProcess::startTime) != 0;
  };
  if (!profile.processes.empty() && std::ranges::none_of(profile.processes, isRecorded))
    throw Error(fmt::format("{} holds the timeline of another run than {}", directory, path));
  return recording;
}

} // namespace

Recording loadRecording(std::string &path) {
  if (path.empty())
    path = newestRun();
  else if (fs::exists(path + mergedExtension) && !isProfile(path))
    path += mergedExtension;
  return isProfile(path) ? recordingOfProfile(path) : readRecording(path);
}

} // namespace tickwood::trace
