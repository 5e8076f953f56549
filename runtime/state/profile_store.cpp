#include "runtime/state/profile_store.h"

#include "common/format/profile_file.h"
#include "common/text/paths.h"
#include "runtime/os/clock.h"
#include "runtime/os/files.h"
#include "runtime/os/streams.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

namespace tickwood::runtime {
namespace {

const char *const defaultPattern = "%e.%p.tickwood";

std::string withSuffix(std::string path, std::string_view suffix) {
  const bool hasExtension = path.ends_with(profileExtension);
  return path.insert(path.size() - (hasExtension ? profileExtension.size() : 0), suffix);
}

std::string unusedName(const std::string &path) {
  std::string name = path;
  for (unsigned number = 2; statusOf(name); ++number)
    name = withSuffix(path, fmt::format(".{}", number));
  return name;
}

std::string cannotWrite(const std::string &path, int error) {
  return fmt::format("cannot write {}: {}", path, errorText(error));
}

bool write(const ProfileStore::Draft &draft, std::string_view bytes) {
  File file(draft.temporary,
            draft.temporary == draft.path ? O_WRONLY : O_WRONLY | O_CREAT | O_EXCL);
  file.write(bytes);
  const int error = file.close();
  if (error != 0) {
    tell("warning: " + cannotWrite(draft.path, error));
    ProfileStore::discard(draft);
  }
  return error == 0;
}

} // namespace

std::string ProfileStore::temporaryFor(const std::string &path) const {
  return unusedName(fmt::format("{}.{}.tmp", path, ownPid));
}

int ProfileStore::checkWritable(const std::string &path) const {
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT)
    return errno;
  const std::string probe = temporaryFor(path);
  const int error = File(probe, O_WRONLY | O_CREAT | O_EXCL).close();
  if (error == 0)
    removeFile(probe);
  return error;
}

void ProfileStore::forgetPlaces() {
  places.erase(places.begin(), places.end() - 1);
  outputIsStream = false;
  if (!ownFile.empty())
    ownFile = "./" + std::string(baseName(ownFile));
}

void ProfileStore::becomeChild() {
  ownPid = processId();
  forgetFiles();
}

void ProfileStore::choosePlaces(const Options &options, const std::string &host,
                                const PlaceInJob &place, std::vector<std::string> &warnings) {
  program = program_invocation_short_name[0] != '\0' ? program_invocation_short_name : "program";
  ownPid = processId();
  hostName = host;
  job = batchJob();
  startTime = clock::nanosecondsSince1970();
  const char *temporary = std::getenv("TMPDIR");
  if (!options.output.empty())
    addUsersPlace(options.output, warnings);
  places.push_back({.directory = absolutePath("."), .pattern = defaultPattern});
  if (temporary != nullptr && *temporary != '\0')
    places.push_back({.directory = absolutePath(temporary), .pattern = defaultPattern});
  places.push_back({.directory = "/tmp", .pattern = defaultPattern});
  places.push_back({.directory = ".", .pattern = defaultPattern});

  // One rank tries for all, to spare the file system.
  while (place.rank == 0 && !outputIsStream && places.size() > 2) {
    const std::string path = pathIn(places.front(), Owner::Run, place);
    const int error = checkWritable(path);
    if (error == 0)
      break;
    places.erase(places.begin());
    warnings.push_back(
        fmt::format("{}; using {} instead", cannotWrite(path, error), places.front().directory));
  }
}

void ProfileStore::addUsersPlace(const std::string &output, std::vector<std::string> &warnings) {
  for (std::size_t at = output.find('%'); at != std::string::npos; at = output.find('%', at + 2))
    if (std::string_view("ephjr%").find(output[at + 1]) == std::string_view::npos)
      warnings.push_back(
          fmt::format("TICKWOOD_OUTPUT has the unknown placeholder '{}'; expected %e, "
                      "%p, %h, %j, %r or %%",
                      output.substr(at, 2)));
  const std::optional<struct stat> status = statusOf(output);
  if (output.ends_with('/') || (status && S_ISDIR(status->st_mode))) {
    places.push_back({.directory = absolutePath(output), .pattern = defaultPattern});
    return;
  }
  outputIsStream = status && !S_ISREG(status->st_mode);
  // Renaming onto a link would replace the link and not the file.
  std::array<char, PATH_MAX> resolved{};
  const bool isResolved = status && !outputIsStream && output.find('%') == std::string::npos &&
                          realpath(output.c_str(), resolved.data()) != nullptr;
  const std::string pattern = isResolved ? resolved.data() : output;
  places.push_back({.directory = pattern.starts_with('/') ? "" : absolutePath("."),
                    .pattern = pattern,
                    .isNamedByUser = true});
}

std::string ProfileStore::pathIn(const Place &where, Owner owner, const PlaceInJob &place) const {
  const std::string pid = fmt::to_string(ownPid);
  const std::array<std::pair<char, std::string>, 6> placeholders{{{'e', program},
                                                                  {'p', pid},
                                                                  {'h', hostName},
                                                                  {'j', job.empty() ? pid : job},
                                                                  {'r', fmt::to_string(place.rank)},
                                                                  {'%', "%"}}};
  std::string path = where.directory.empty() ? "" : where.directory + "/";
  for (const char *at = where.pattern.c_str(); *at != '\0'; ++at) {
    const auto *found =
        std::ranges::find(placeholders, at[1], [](auto &entry) { return entry.first; });
    if (*at == '%' && found != placeholders.end()) {
      path += found->second;
      ++at;
    } else {
      path += *at;
    }
  }
  if (owner == Owner::Run || (outputIsStream && where.isNamedByUser))
    return path;
  if (place.size > 1)
    path = withSuffix(path, fmt::format(".rank{}", place.rank));
  return where.pattern.find("%p") != std::string::npos ? path : withSuffix(path, "." + pid);
}

ProfileStore::Draft ProfileStore::placeOnDisk(Owner owner, const PlaceInJob &place) const {
  const Place &where = places[outputIsStream ? 1 : 0];
  return {.path = pathIn(where, owner, place), .isNamedByUser = where.isNamedByUser};
}

std::optional<ProfileStore::Draft> ProfileStore::draft(std::string_view bytes, Owner owner,
                                                       const PlaceInJob &place) {
  for (const Place &where : places) {
    Draft draft{.path = pathIn(where, owner, place), .isNamedByUser = where.isNamedByUser};
    draft.temporary = outputIsStream && where.isNamedByUser ? draft.path : temporaryFor(draft.path);
    if (write(draft, bytes))
      return draft;
  }
  return std::nullopt;
}

std::string ProfileStore::publish(const Draft &draft) {
  if (draft.temporary == draft.path)
    return draft.path;
  std::string path = draft.path;
  if (const auto other = statusOf(path); other && path != ownFile) {
    const std::uint64_t written = writeTimeOf(*other);
    if (!draft.isNamedByUser)
      path = unusedName(path);
    else if (written > startTime) // Not by an earlier run, but by a program that this one started.
      moveFile(path, unusedName(path));
  }
  if (const int error = moveFile(draft.temporary, path); error != 0) {
    tell("warning: " + cannotWrite(path, error));
    path = draft.temporary;
  }
  if (path != ownFile)
    removeOwnFile();
  return ownFile = path;
}

void ProfileStore::discard(const Draft &draft) {
  if (draft.temporary != draft.path)
    removeFile(draft.temporary);
}

std::string ProfileStore::save(std::string_view bytes, Owner owner, const PlaceInJob &place) {
  const std::optional<Draft> written = draft(bytes, owner, place);
  return written ? publish(*written) : "";
}

void ProfileStore::saveAs(const std::string &path, std::string_view bytes) const {
  const std::optional<struct stat> status = statusOf(path);
  const Draft draft{.temporary = status && !S_ISREG(status->st_mode) ? path : temporaryFor(path),
                    .path = path};
  if (!write(draft, bytes))
    return;
  if (const int error = moveFile(draft.temporary, path); error != 0)
    tell("warning: " + cannotWrite(path, error));
}

void ProfileStore::removeOwnFile() {
  if (!ownFile.empty())
    removeFile(std::exchange(ownFile, ""));
}

} // namespace tickwood::runtime
