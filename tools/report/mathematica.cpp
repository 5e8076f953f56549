#include "tools/report/formats.h"
#include "tools/report/rank_detail.h"

#include <fmt/format.h>

#include <iomanip>
#include <utility>

namespace tickwood {

void writeMathematica(const Profile &profile, const View &view, std::ostream &out) {
  const std::vector<std::string> names =
      namesInTree(profile.functions, profile.totals.tree, view.names);
  bool followsSibling = false;
  const auto open = [&](std::string_view start) {
    out << (std::exchange(followsSibling, false) ? ",\n" : "") << start;
  };
  const auto close = [&](std::string_view end) {
    out << end;
    followsSibling = true;
  };
  const auto writeTree = [&](const CallTree &tree) {
    const std::vector<double> totals = tree.totals();
    const auto enter = [&](PathIndex path) {
      const auto &[parent, function, metrics] = tree[path];
      const Durations &timed = metrics.timed;
      open("bl3TimerNode[");
      // No exponents: Mathematica reads 1e-5 as a product with the symbol e.
      out << std::quoted(names[function])
          << fmt::format(", {:.9f}, {}, {:.9f}, {:.9f}, {:.9f}, {:.9f}, {:.9f}, {{", totals[path],
                         metrics.calls, metrics.self, timed.max, timed.min, timed.mean,
                         timed.stddev());
    };
    open("{");
    sortedCallees(profile, tree, view).walk(enter, [&](PathIndex /*path*/) { close("}]"); });
    close("}");
  };

  open("{");
  for (const RankDetail &rank : rankDetails(profile)) {
    open("{");
    for (const ProcessDetail &process : rank.processes)
      for (const ThreadDetail &thread : process.threads)
        writeTree(thread.tree);
    close("}");
  }
  close("}\n");
}

} // namespace tickwood
