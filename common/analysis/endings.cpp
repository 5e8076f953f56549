#include "common/analysis/endings.h"

#include "common/analysis/text_table.h"
#include "common/text/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tickwood {
namespace {

constexpr std::size_t maxOpenStacks = 3;
constexpr std::size_t maxOpenFrames = 8;
constexpr std::size_t maxListedRanks = 8;

std::string onRanks(const std::vector<std::uint32_t> &ranks) {
  return fmt::format(" on rank{} {}{}", ranks.size() > 1 ? "s" : "",
                     fmt::join(firstOf(ranks, maxListedRanks), ", "),
                     ranks.size() > maxListedRanks
                         ? fmt::format(" and {} more", ranks.size() - maxListedRanks)
                         : "");
}

} // namespace

std::vector<std::string> describeEndings(const Profile &profile) {
  std::map<std::string, std::vector<std::uint32_t>> ranksByEnding;
  for (const ProcessDetail &process : profile.processes)
    if (!process.ending.empty())
      ranksByEnding[process.ending].push_back(process.rank);
  const bool isJob = std::max(profile.totals.ranks, profile.run.jobSize) > 1;
  std::vector<std::string> sentences;
  sentences.reserve(ranksByEnding.size());
  for (const auto &[ending, ranks] : ranksByEnding)
    sentences.push_back(fmt::format("This profile was taken before a normal exit: {}{}.",
                                    printable(ending), isJob ? onRanks(ranks) : ""));
  return sentences;
}

OpenStacks::OpenStacks(const Profile &profile) : tree(profile.totals.tree) {
  if (std::ranges::all_of(profile.processes,
                          [](const ProcessDetail &process) { return process.ending.empty(); }))
    return;
  std::vector<PathIndex> places;
  for (PathIndex path = 1; path < tree.size(); ++path)
    if (tree[path].metrics.openFrames > 0)
      places.push_back(path);
  std::ranges::sort(places, std::greater{},
                    [&](PathIndex path) { return tree[path].metrics.openFrames; });
  for (PathIndex path : firstOf(places, maxOpenStacks))
    for (std::vector<PathIndex> &frames = stacks.emplace_back();
         path != rootPath && frames.size() < maxOpenFrames; path = tree[path].parent)
      frames.push_back(path);
  otherPlaces = places.size() - stacks.size();
}

std::vector<FunctionIndex> OpenStacks::functions() const {
  std::vector<FunctionIndex> list;
  for (const std::vector<PathIndex> &frames : stacks)
    for (const PathIndex frame : frames)
      list.push_back(tree[frame].function);
  return list;
}

std::string OpenStacks::format(const std::map<FunctionIndex, std::string> &names) const {
  std::string text;
  for (const std::vector<PathIndex> &frames : stacks) {
    const CallPath &innermost = tree[frames.front()];
    text += fmt::format("  {} in {}\n", counted(innermost.metrics.openFrames, "thread"),
                        names.at(innermost.function));
    for (const PathIndex frame : std::span(frames).subspan(1))
      text += fmt::format("    called by {}\n", names.at(tree[frame].function));
    if (tree[frames.back()].parent != rootPath)
      text += "    ...\n";
  }
  if (otherPlaces > 0)
    text += fmt::format("  and threads in {}\n", counted(otherPlaces, "other place"));
  return text;
}

} // namespace tickwood
