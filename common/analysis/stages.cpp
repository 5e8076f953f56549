#include "common/analysis/stages.h"

#include "common/filter/scopes.h"

namespace tickwood {

StageTable::StageTable(const FunctionTable &functions) {
  std::unordered_map<std::string_view, StageIndex> indexes{{"", none}, {mainStageName, mainStage}};
  opened.reserve(functions.size());
  for (const Function &function : functions) {
    const auto [entry, isNew] = indexes.try_emplace(function.stage, list.size());
    if (isNew)
      list.push_back(function.stage);
    opened.push_back(entry->second);
  }
}

std::vector<StageIndex> StageTable::pathStages(const CallTree &tree) const {
  std::vector<StageIndex> stages(tree.size(), mainStage);
  for (PathIndex path = 1; path < tree.size(); ++path) {
    const auto &[parent, function, metrics] = tree[path];
    stages[path] = opensStage(function) ? opened[function] : stages[parent];
  }
  return stages;
}

std::vector<CallTree> StageTable::split(const CallTree &tree) const {
  const std::vector<StageIndex> stages = pathStages(tree);
  std::vector<CallTree> trees(list.size());
  remap(tree, [&](PathIndex path, PathIndex callerPlace) {
    const bool entersStage = stages[tree[path].parent] != stages[path];
    return Destination{trees[stages[path]], entersStage ? rootPath : callerPlace,
                       tree[path].function};
  });
  return trees;
}

std::vector<StageStatistics> stageStatistics(const StageTable &stages, const CallTree &tree) {
  const bool hasStages = stages.names().size() > 1;
  const std::vector<CallTree> trees = hasStages ? stages.split(tree) : std::vector<CallTree>();
  std::vector<bool> isListed(stages.names().size());
  std::vector<StageStatistics> result;
  const std::vector<StageIndex> pathStages = stages.pathStages(tree);
  for (const StageIndex stage : std::span(pathStages).subspan(1)) {
    if (isListed[stage])
      continue;
    isListed[stage] = true;
    const CallTree &own = hasStages ? trees[stage] : tree;
    const std::vector<PathTimes> times = pathTimes(own);
    StageStatistics &statistics =
        result.emplace_back(StageStatistics{.stage = stage,
                                            .name = stages.names()[stage],
                                            .total = times[rootPath].total,
                                            .functions = functionStatistics(own, times)});
    for (const auto &[parent, function, metrics] : own.paths().subspan(1)) {
      statistics.counters += metrics.counters;
      statistics.calls += stages.opensStage(function) ? metrics.calls : 0;
      statistics.total.estimated |= parent == rootPath && metrics.isEstimated();
    }
  }
  return result;
}

std::string classOf(const Function &function) {
  if (!function.eventClass.empty())
    return function.eventClass;
  return function.kind == FunctionKind::Mpi ? "MPI" : defaultClass(function.name);
}

} // namespace tickwood
