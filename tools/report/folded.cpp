#include "tools/report/formats.h"

#include <fmt/format.h>

#include <cmath>

namespace tickwood {
namespace {

/// The format has no escapes, so what it would take for syntax is respelt.
std::string frameOf(std::string_view name) {
  std::string frame;
  for (const char c : name)
    c == ';' ? frame += "\\x3b" : frame += c;
  // flamegraph.pl would read the 1 of `step 1` as the count of a baseline.
  if (const std::size_t end = frame.find_last_not_of("0123456789.");
      end != std::string::npos && frame[end] == ' ')
    frame[end] = '_';
  return frame;
}

} // namespace

void writeFolded(const Profile &profile, const View &view, std::ostream &out) {
  const CallTree &tree = profile.totals.tree;
  std::vector<std::string> frames = namesInTree(profile.functions, tree, view.names);
  for (std::string &frame : frames)
    frame = frameOf(frame);

  std::string stack;
  double remainder = 0; // Carried on, so that paths of under a microsecond still add up.
  const auto enter = [&](PathIndex path) {
    const auto &[parent, function, metrics] = tree[path];
    stack.append(";").append(frames[function]);
    remainder +=
        profile.run.timing == Timing::Off ? static_cast<double>(metrics.calls) : metrics.self * 1e6;
    if (const double weight = std::round(remainder); weight > 0) {
      remainder -= weight;
      out << std::string_view(stack).substr(1) << fmt::format(" {}\n", std::llround(weight));
    }
  };
  const auto leave = [&](PathIndex path) {
    stack.resize(stack.size() - frames[tree[path].function].size() - 1);
  };
  sortedCallees(profile, tree, view).walk(enter, leave);
}

} // namespace tickwood
