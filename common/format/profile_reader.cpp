#include "common/format/profile_file.h"
#include "common/format/profile_schema.h"
#include "common/model/merge.h"
#include "common/text/error.h"
#include "common/text/hash.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <protozero/pbf_reader.hpp>

#include <cstring>

namespace tickwood {
namespace {

using protozero::pbf_reader;

[[noreturn]] void throwCorrupt(std::string_view cause) {
  throw Error(fmt::format("the profile is corrupt: {}", cause));
}

void require(bool condition, std::string_view cause) {
  if (!condition)
    throwCorrupt(cause);
}

std::string cutShort(std::uint64_t missing) {
  return fmt::format("the profile is cut short: {} bytes are missing", missing);
}

std::string_view take(std::string_view &bytes, std::uint64_t size) {
  if (size > bytes.size())
    throw Error(cutShort(size - bytes.size()));
  const std::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

template <typename Header> Header takeHeader(std::string_view &bytes) {
  Header header{};
  take(bytes, sizeof header).copy(reinterpret_cast<char *>(&header), sizeof header);
  return header;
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

/// Finds where parts start again after damage. Nothing marks a part but its checksum.
class PartFinder {
public:
  explicit PartFinder(std::size_t fileSize) : workLeft(8 * static_cast<std::int64_t>(fileSize)) {}

  /// The rest of `bytes`, from the next intact part after their start.
  std::string_view skipDamage(std::string_view bytes) {
    do
      bytes.remove_prefix(1);
    while (!bytes.empty() && !startsWithPart(bytes));
    return bytes;
  }

private:
  bool startsWithPart(std::string_view bytes) try {
    if (workLeft < 0 || bytes.size() <= sizeof(schema::PartHeader))
      return false;
    const auto header = takeHeader<schema::PartHeader>(bytes);
    if (header.size == 0 || header.size > bytes.size())
      return false;
    const std::string_view body = bytes.substr(0, header.size);
    // Many numbers look like a size. Stepping over the fields refutes them sooner than a checksum.
    for (pbf_reader fields(body.data(), body.size()); fields.next(); --workLeft)
      fields.skip();
    workLeft -= static_cast<std::int64_t>(header.size);
    return stableHash(body) == header.checksum;
  } catch (const protozero::exception &) {
    return false;
  }

  /// Keeps the search linear, also in a file that is full of near misses.
  std::int64_t workLeft;
};

/// Adds the parts that can be read. Returns what was wrong with the first that could not.
std::string addIntactParts(Profile &profile, std::string_view parts) {
  std::string cause;
  for (PartFinder finder(parts.size()); !parts.empty();) {
    const std::string_view start = parts;
    try {
      addProcesses(profile, decodePart(parts));
    } catch (const Error &error) {
      if (cause.empty())
        cause = error.what();
      parts = finder.skipDamage(start);
    }
  }
  return cause;
}

/// Names the ranks below `ranks` that have no process in `processes`, which are in order of rank.
std::string describeLoss(std::span<const ProcessDetail> processes, std::uint64_t ranks) {
  constexpr std::size_t mostRuns = 8;
  std::vector<std::string> runs;
  std::uint64_t lost = 0;
  std::uint64_t next = 0;
  const auto reach = [&](std::uint64_t rank) {
    if (rank > next) {
      lost += rank - next;
      runs.push_back(rank - 1 == next ? fmt::to_string(next)
                                      : fmt::format("{}-{}", next, rank - 1));
    }
    next = rank + 1;
  };
  for (const ProcessDetail &process : processes)
    reach(std::min<std::uint64_t>(process.rank, ranks));
  reach(ranks);
  if (lost == 0)
    return "every rank is here, but some work after MPI_Finalize may be left out";
  if (runs.size() > mostRuns) {
    runs.resize(mostRuns);
    runs.emplace_back("...");
  }
  return fmt::format("left out {} of the {} ranks: {}", lost, ranks, fmt::join(runs, ", "));
}

} // namespace

Profile decodePart(std::string_view &bytes) {
  const auto header = takeHeader<schema::PartHeader>(bytes);
  const std::string_view body = take(bytes, header.size);
  require(stableHash(body) == header.checksum, "a checksum does not match");
  Profile part;
  try {
    part = schema::decode<Profile>(body);
  } catch (const schema::Malformed &error) {
    throwCorrupt(error.what());
  }
  checkReferences(part);
  return part;
}

Profile decodeProfile(std::string_view bytes, std::string *damage) {
  const std::uint64_t partsSize = takeFileHeader(bytes);
  const bool hasAppendedParts = bytes.size() > partsSize;
  const std::string shortfall = bytes.size() < partsSize ? cutShort(partsSize - bytes.size()) : "";
  Profile profile = decodePart(bytes);
  const FunctionIndex functionsInTotals = profile.functions.size();
  const std::uint32_t ranksInTotals = profile.totals.ranks;
  const std::string fault = addIntactParts(profile, bytes);

  if (!shortfall.empty() || !fault.empty()) {
    if (damage == nullptr || ranksInTotals == 0)
      throw Error(shortfall.empty() ? fault : shortfall);
    *damage = (shortfall.empty() ? "the profile is damaged" : shortfall) + "; ";
    if (profile.processes.empty()) {
      *damage += "left out the detail of every rank, and kept the totals";
    } else {
      // The stored totals would not add up from the ranks that remain.
      computeTotals(profile);
      *damage += describeLoss(profile.processes, ranksInTotals);
    }
  } else if (ranksInTotals == 0 || hasAppendedParts)
    computeTotals(profile);
  else
    require(profile.functions.size() == functionsInTotals, "a rank has an unknown function");
  return profile;
}

} // namespace tickwood
