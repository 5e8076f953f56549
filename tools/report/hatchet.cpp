// Caliper's split JSON, which Hatchet and Thicket read with `from_caliper`.

#include "tools/report/formats.h"
#include "tools/report/json_writer.h"
#include "tools/report/listed_counters.h"
#include "tools/report/rank_detail.h"

namespace tickwood {
namespace {

void writeColumns(JsonWriter &json, std::span<const CounterInfo> counters) {
  std::vector<std::string_view> columns{"path", "mpi.rank", "time", "time (inc)", "calls"};
  for (const CounterInfo &counter : counters)
    columns.push_back(counter.key);
  json.startArray("columns");
  for (const std::string_view column : columns)
    json.element(column);
  json.endArray();
  json.startArray("column_metadata");
  for (const std::string_view column : columns) {
    json.startObject();
    json.field("is_value", column != "path");
    json.endObject();
  }
  json.endArray();
}

/// Path `p` is node `p - 1`, since the root is left out.
void writeNodes(JsonWriter &json, const CallTree &tree, std::span<const std::string> names) {
  json.startArray("nodes");
  for (const CallPath &path : tree.paths().subspan(1)) {
    json.startObject();
    json.field("label", names[path.function]);
    json.field("column", "path");
    if (path.parent != rootPath)
      json.field("parent", path.parent - 1);
    json.endObject();
  }
  json.endArray();
}

} // namespace

void writeHatchet(const Profile &profile, const View &view, std::ostream &out) {
  const Counters whole = wholeCounters(profile.totals.tree);
  std::vector<CounterInfo> counters;
  for (const CounterInfo &counter : listedCounters)
    if (whole[counter.counter] > 0)
      counters.push_back(counter);

  JsonWriter json(out);
  json.startObject();
  json.field("command", profile.run.command);
  json.field("host", profile.run.host);
  json.field("launchdate", profile.run.startTime);
  json.field("mpi.world.size", profile.run.jobSize);
  writeColumns(json, counters);

  CallTree nodes;
  json.startArray("data");
  for (const RankDetail &rank : rankDetails(profile)) {
    const CallTree tree = rank.tree();
    const std::vector<double> totals = tree.totals();
    const std::vector<PathIndex> places = nodes.merge(tree);
    for (PathIndex path = 1; path < tree.size(); ++path) {
      const Metrics &metrics = tree[path].metrics;
      json.startArray();
      json.element(places[path] - 1);
      json.element(rank.rank);
      json.element(metrics.self);
      json.element(totals[path]);
      json.element(metrics.calls);
      for (const CounterInfo &counter : counters)
        json.element(metrics.counters[counter.counter]);
      json.endArray();
    }
  }
  json.endArray();
  writeNodes(json, nodes, namesInTree(profile.functions, nodes, view.names));
  json.endObject();
  out << '\n';
}

} // namespace tickwood
