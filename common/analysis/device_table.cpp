#include "common/analysis/device_table.h"

#include "common/model/kernels.h"

#include <fmt/format.h>

#include <map>

namespace tickwood {
namespace {

constexpr std::size_t mostDeviceRows = 12;

struct DeviceRow {
  FunctionIndex function;
  FunctionIndex launcher;
  double seconds = 0;
  double bytes = 0;
  std::uint64_t calls = 0;
};

/// Past the CUDA call that started a copy.
FunctionIndex launcherOf(const Profile &profile, const CallPath &path) {
  const CallTree &tree = profile.totals.tree;
  PathIndex caller = path.parent;
  if (caller != rootPath && profile.functions[tree[caller].function].kind == FunctionKind::Cuda)
    caller = tree[caller].parent;
  return tree[caller].function;
}

std::vector<DeviceRow> deviceRows(const Profile &profile) {
  std::map<std::pair<FunctionIndex, FunctionIndex>, std::size_t> indexes;
  std::vector<DeviceRow> rows;
  for (const CallPath &path : profile.totals.tree.paths().subspan(1)) {
    const Counters &counters = path.metrics.counters;
    if (counters[Counter::GpuTime] == 0 && counters[Counter::CopiedBytes] == 0)
      continue;
    const FunctionIndex launcher = launcherOf(profile, path);
    const auto [entry, isNew] = indexes.try_emplace({path.function, launcher}, rows.size());
    DeviceRow &row =
        isNew ? rows.emplace_back(DeviceRow{path.function, launcher}) : rows[entry->second];
    row.seconds += counters[Counter::GpuTime];
    row.bytes += counters[Counter::CopiedBytes];
    row.calls += path.metrics.calls;
  }
  std::ranges::sort(rows, std::greater{}, [](const DeviceRow &row) {
    return std::tuple(row.seconds, row.bytes, row.function, row.launcher);
  });
  return rows;
}

} // namespace

std::optional<TextTable> deviceTable(const Profile &profile, NameStyle style,
                                     std::size_t nameLimit) {
  std::vector<DeviceRow> rows = deviceRows(profile);
  if (rows.empty())
    return std::nullopt;
  double whole = 0;
  for (const DeviceRow &row : rows)
    whole += row.seconds;
  const std::size_t others = rows.size() - std::min(rows.size(), mostDeviceRows);
  rows.resize(rows.size() - others);

  // The launcher tells namesakes apart.
  const auto nameOf = [&](FunctionIndex function) {
    return displayNames(profile.functions, {&function, 1}, {}, nameLimit, style).front();
  };
  TextTable table({"GPU time", "%", "calls", "copied", "kernel or copy"});
  for (const DeviceRow &row : rows) {
    std::string name = nameOf(row.function);
    if (name.ends_with(deviceTag))
      name.resize(name.size() - deviceTag.size());
    table.add(
        {row.seconds > 0 ? formatSeconds(row.seconds) : "",
         row.seconds > 0 ? formatShare(row.seconds, whole) : "", fmt::to_string(row.calls),
         formatBytes(row.bytes),
         row.launcher == noFunction ? name : fmt::format("{}, in {}", name, nameOf(row.launcher))});
  }
  if (others > 0)
    table.add({"", "", "", "", "and " + counted(others, "other")}, Ink::Faint);
  return table;
}

} // namespace tickwood
