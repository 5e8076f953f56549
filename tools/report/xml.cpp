// The nested form of PETSc's -log_view :FILE:ascii_xml, which its stylesheet renders.

#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/rank_detail.h"

#include <fmt/format.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>

namespace tickwood {
namespace {

constexpr double defaultThreshold = 0.0001;
constexpr double mebibyte = 1 << 20;

/// A metric of an event, and when PETSc shows it.
struct Metric {
  const char *name;
  double plainFrom, plainBelow; ///< Within these on every rank, it is left out.
  double unevenRatio;           ///< Above this, its minimum and maximum are given too.
};

constexpr std::array<Metric, 5> metrics{{{"time", 0, 0, 1.02},
                                         {"ncalls", 0.99, 1.01, 1.02},
                                         {"mflops", 0, 0.01, 1.05},
                                         {"mbps", 0, 0.01, 1.05},
                                         {"nreductsps", 0, 0.01, 1.05}}};

/// A path that is above the threshold, or the `self` or `other` of one.
struct Row {
  std::string_view name;
  std::array<RankTally, metrics.size()> tallies;
  std::vector<std::size_t> children;
  std::size_t self = 0, other = 0; ///< 0 where it has none.
};

/// What one rank did in a row.
struct Amounts {
  double seconds = 0;
  double calls = 0;
  Counters counters;
};

pugi::xml_node section(pugi::xml_node parent, const char *name, const char *description) {
  pugi::xml_node node = parent.append_child(name);
  node.append_attribute("desc") = description;
  return node;
}

void put(pugi::xml_node parent, const char *name, double value) {
  parent.append_child(name).text() = fmt::format("{:.6f}", value).c_str();
}

void putRank(pugi::xml_node parent, const char *name, std::uint32_t rank) {
  parent.append_child(name).text() = rank;
}

class XmlReport {
public:
  XmlReport(const Profile &profile, const View &view)
      : profile(profile), totals(profile.totals), ranks(rankDetails(profile)),
        threshold(view.minShare.value_or(defaultThreshold)),
        names(namesInTree(profile.functions, totals.tree, view.names)),
        totalTime(totals.pathSpreads.empty() ? 0 : totals.pathSpreads[rootPath].max) {
    chooseRows(view);
    CallTree whole = totals.tree;
    for (const RankDetail &rank : ranks)
      tally(rank, whole);
    if (!view.sort)
      for (Row &row : rows)
        std::ranges::sort(row.children, std::greater{}, [&](std::size_t child) {
          return rows[child].tallies.front().spread(ranks).max;
        });
  }

  void write(std::ostream &out) const {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    declaration.append_attribute("version") = "1.0";
    declaration.append_attribute("encoding") = "UTF-8";
    pugi::xml_node style = document.append_child(pugi::node_pi);
    style.set_name("xml-stylesheet");
    style.set_value(R"(type="text/xsl" href="tickwood.xsl")");
    pugi::xml_node root = document.append_child("root").append_child("petscroot");
    writeRun(section(root, "runspecification", "Run Specification"));
    writeGlobal(section(root, "globalperformance", "Global performance"));
    writeTree(section(root, "timertree", "Timings tree"));
    document.save(out, ""); // Indentation would grow with the square of the depth.
  }

private:
  std::size_t addRow(std::size_t parent, std::string_view name) {
    rows[parent].children.push_back(rows.size());
    rows.push_back({.name = name});
    return rows.size() - 1;
  }

  void chooseRows(const View &view) {
    const CallTree &tree = totals.tree;
    rowOfPath.resize(tree.size());
    const auto enter = [&](PathIndex path) {
      const PathIndex caller = tree[path].parent;
      const std::size_t parent = rowOfPath[caller];
      if (caller != rootPath && parent == 0)
        return;
      if (totals.pathSpreads[path].max >= threshold * totalTime)
        rowOfPath[path] = addRow(parent, names[tree[path].function]);
      else if (rows[parent].other == 0)
        rows[parent].other = addRow(parent, "other");
    };
    const auto leave = [&](PathIndex path) {
      if (const std::size_t row = rowOfPath[path]; row != 0 && !rows[row].children.empty())
        rows[row].self = addRow(row, "self");
    };
    sortedCallees(profile, tree, view).walk(enter, leave);
  }

  void tally(const RankDetail &rank, CallTree &whole) {
    const CallTree tree = rank.tree();
    const std::vector<PathIndex> places = whole.merge(tree);
    rowOfPath.resize(whole.size());
    const std::vector<double> seconds = tree.totals();
    const std::vector<Counters> counters = pathCounters(tree);
    std::unordered_map<std::size_t, Amounts> amounts;
    for (PathIndex path = 1; path < tree.size(); ++path) {
      const auto &[caller, function, own] = tree[path];
      const std::size_t parent = rowOfPath[places[caller]];
      if (caller != rootPath && parent == 0)
        continue;
      const std::size_t row = rowOfPath[places[path]];
      Amounts &sum = amounts[row != 0 ? row : rows[parent].other];
      sum.seconds += seconds[path];
      sum.calls += static_cast<double>(own.calls) /
                   static_cast<double>(std::max<std::uint64_t>(tree[caller].metrics.calls, 1));
      sum.counters += counters[path];
      if (rows[row].self != 0)
        amounts[rows[row].self] = {own.self, 1, own.counters};
    }
    for (const auto &[row, sum] : amounts) {
      const Counters &work = sum.counters;
      const std::array values{100 * ratio(sum.seconds, totalTime), sum.calls,
                              ratio(work[Counter::Flops], sum.seconds) / 1e6,
                              ratio(2 * messageBytesIn(work), sum.seconds) / mebibyte,
                              ratio(work[Counter::Reductions], sum.seconds)};
      for (std::size_t metric = 0; metric < metrics.size(); ++metric)
        rows[row].tallies[metric].add(ranks, rank, values[metric]);
    }
  }

  void writeRun(pugi::xml_node run) const {
    section(run, "executable", "Executable").text() = printable(profile.run.command).c_str();
    section(run, "hostname", "Host").text() = printable(profile.run.host).c_str();
    section(run, "nprocesses", "Number of processes").text() = totals.ranks;
    section(run, "date", "Started at").text() = formatDate(profile.run.startTime).c_str();
    section(run, "petscrelease", "Profiler").text() = "Tickwood";
  }

  void writeGlobal(pugi::xml_node global) const {
    const auto add = [&](const char *name, const char *description, const RankSpread &spread,
                         double unit = 1) {
      pugi::xml_node node = section(global, name, description);
      put(node, "max", spread.max / unit);
      putRank(node, "maxrank", spread.maxRank);
      put(node, "ratio", ratio(spread.max, spread.min));
      put(node, "average", perRank(spread.sum, totals) / unit);
      put(node, "total", spread.sum / unit);
    };
    const RunFigures run = runFigures(profile);
    add("time", "Time (sec)", run.time);
    add("objects", "Objects", run.objects);
    add("mflop", "MFlop", run.flops, 1e6);
    add("mflops", "MFlop/sec", run.flopRate, 1e6);
    add("memory", "Memory (MiB)", run.memory, mebibyte);
    add("messagetransfers", "MPI Message Transfers", run.messages);
    add("messagevolume", "MPI Message Volume (MiB)", run.messageBytes, mebibyte);
    add("reductions", "MPI Reductions", run.reductions);
  }

  void writeMetric(pugi::xml_node event, const Metric &metric, const RankSpread &spread) const {
    if (spread.min >= metric.plainFrom && spread.max < metric.plainBelow)
      return;
    pugi::xml_node node = event.append_child(metric.name);
    const bool isUneven = spread.max > spread.min * metric.unevenRatio;
    put(node, isUneven ? "avgvalue" : "value", perRank(spread.sum, totals));
    if (isUneven) {
      put(node, "minvalue", spread.min);
      put(node, "maxvalue", spread.max);
      putRank(node, "minloc", spread.minRank);
      putRank(node, "maxloc", spread.maxRank);
    }
  }

  void writeTree(pugi::xml_node tree) const {
    put(tree, "totaltime", totalTime);
    put(tree, "timethreshold", 100 * threshold);
    std::vector<pugi::xml_node> lists(rows.size()); // Where each row's children go.
    lists.front() = tree;
    for (std::size_t parent = 0; parent < rows.size(); ++parent)
      for (const std::size_t child : rows[parent].children) {
        const Row &row = rows[child];
        pugi::xml_node event = lists[parent].append_child("event");
        event.append_child("name").text() = std::string(row.name).c_str();
        for (std::size_t metric = 0; metric < metrics.size(); ++metric)
          writeMetric(event, metrics[metric], row.tallies[metric].spread(ranks));
        if (!row.children.empty())
          lists[child] = event.append_child("events");
      }
  }

  const Profile &profile;
  const Totals &totals;
  std::vector<RankDetail> ranks;
  double threshold;
  std::vector<std::string> names;
  double totalTime;                   ///< Measured on the slowest rank, over its threads.
  std::vector<Row> rows{Row{}};       ///< Parents first, from the root.
  std::vector<std::size_t> rowOfPath; ///< 0 for the root, and below the threshold.
};

} // namespace

void writeXml(const Profile &profile, const View &view, std::ostream &out) {
  XmlReport(profile, view).write(out);
}

} // namespace tickwood
