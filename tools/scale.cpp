#include "tools/scale.h"

#include "common/analysis/text_table.h"
#include "common/text/error.h"
#include "tools/html/page.h"
#include "tools/output.h"
#include "tools/report.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

class ScalingReport {
public:
  ScalingReport(const Scaling &scaling, const View &view, std::size_t nameLimit)
      : scaling(scaling), runs(scaling.runs), view(view),
        isWeak(scaling.mode == ScalingMode::Weak) {
    std::vector<FunctionIndex> functions;
    for (const FunctionScaling &row : scaling.byFunction) {
      if (row.stopsAt)
        stopping.push_back(functions.size());
      functions.push_back(row.function);
    }
    names = displayNames(scaling.functions, functions, {}, nameLimit, view.names);
  }

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("{}\n{}.\n", inked(title(), Ink::Bold, view.colour), premise());
    text += '\n' + runTable() + functionTable() + heading("Findings", view.colour);
    for (const Finding &finding : findings())
      text += wrapped("  " + finding.before, view.width, "    ");
    return text;
  }

  void writeFields(JsonWriter &json) const {
    json.field("mode", isWeak ? "weak" : "strong");
    json.field("unit", scaling.unit);
    json.startArray("runs");
    for (const ScalingRun &run : runs) {
      json.startObject();
      json.field("file", run.file);
      json.field("command", run.command);
      json.field("ranks", run.ranks);
      json.field("threads", run.threads);
      json.field("workers", run.workers);
      json.field("wall_time", run.wallTime);
      json.field("speedup", run.speedup);
      json.field("efficiency", run.efficiency);
      json.endObject();
    }
    json.endArray();
    json.startArray("functions");
    for (std::size_t index = 0; index < names.size(); ++index)
      writeFunction(json, scaling.byFunction[index], names[index]);
    json.endArray();
    json.startArray("findings");
    for (const Finding &finding : findings())
      json.element(finding.before);
    json.endArray();
  }

  void writePageFields(JsonWriter &json) const {
    json.field("title", title());
    writeHeader(json, std::array{premise()}, findings());
    json.startObject("scaling");
    writeFields(json);
    json.endObject();
  }

private:
  [[nodiscard]] std::string title() const {
    return fmt::format("{} scaling of {}", isWeak ? "Weak" : "Strong",
                       elide(printable(runs.front().command), tableNameLimit));
  }

  [[nodiscard]] std::string premise() const {
    return fmt::format("Against {}, taking the problem to {}", sizeOf(runs.front().workers),
                       isWeak ? "grow with the " + scaling.unit + "s"
                              : "be the same in each run (otherwise, use --weak)");
  }

  [[nodiscard]] std::string sizeOf(std::uint64_t workers) const {
    return counted(workers, scaling.unit);
  }

  [[nodiscard]] std::string runTable() const {
    const bool isHybrid = scaling.unit != "rank" &&
                          std::ranges::any_of(runs, [](const auto &run) { return run.ranks > 1; });
    TextTable table({scaling.unit + "s", "ranks", "wall time",
                     isWeak ? "scaled speed-up" : "speed-up", "efficiency", "file"});
    for (const ScalingRun &run : runs)
      table.add({fmt::to_string(run.workers), isHybrid ? fmt::to_string(run.ranks) : "",
                 formatSeconds(run.wallTime), fmt::format("{:.2f}", run.speedup),
                 formatShare(run.efficiency, 1) + '%', printable(run.file)},
                run.efficiency < scalingLimit ? Ink::Yellow : Ink::Plain);
    return table.format(view.colour);
  }

  [[nodiscard]] std::string functionTable() const {
    const std::size_t shown = std::min(stopping.size(), view.topFunctions);
    if (shown == 0)
      return {};
    TextTable::Row headings{"lost", "%", "stops at"};
    for (const ScalingRun &run : runs)
      headings.push_back(fmt::format("at {}", run.workers));
    headings.emplace_back("function");
    TextTable table(headings);
    for (const std::size_t index : std::span(stopping).first(shown)) {
      const FunctionScaling &row = scaling.byFunction[index];
      TextTable::Row cells{formatSeconds(row.lost()), formatShare(row.lost(), runs.back().wallTime),
                           fmt::to_string(row.stopsAt.value_or(0))};
      std::ranges::transform(row.self, std::back_inserter(cells), formatSeconds);
      cells.push_back(names[index]);
      table.add(std::move(cells));
    }
    return heading("Functions that stop scaling: self time on the thread that spends longest in it",
                   view.colour) +
           table.format(view.colour) +
           (shown < stopping.size()
                ? fmt::format("  and {}; see --top\n", counted(stopping.size() - shown, "other"))
                : "");
  }

  [[nodiscard]] std::vector<Finding> findings() const {
    const auto scalesWell = [](const ScalingRun &run) { return run.efficiency >= scalingLimit; };
    const auto firstBad = std::ranges::find_if(runs.rbegin(), runs.rend(), scalesWell).base();
    const bool stops = firstBad != runs.end();
    std::vector<Finding> list{
        {.before = fmt::format("Efficiency is {:.0f}% at {}{}.", 100 * runs.back().efficiency,
                               sizeOf(runs.back().workers),
                               runs.end() - firstBad > 1
                                   ? fmt::format(", and is below {}% from {} on",
                                                 100 * scalingLimit, sizeOf(firstBad->workers))
                                   : ""),
         .isWarning = stops}};
    if (const auto fastest = std::ranges::min_element(runs, {}, &ScalingRun::wallTime);
        !isWeak && fastest + 1 != runs.end())
      list.push_back({.before = fmt::format("The fastest run has {}; more only slow it down.",
                                            sizeOf(fastest->workers)),
                      .isWarning = true});
    // Time in MPI is mostly the effect, so the program's own function is named too.
    for (const bool isMpi : {false, true}) {
      const auto worst = std::ranges::find_if(stopping, [&](std::size_t index) {
        return (scaling.functions[scaling.byFunction[index].function].kind == FunctionKind::Mpi) ==
               isMpi;
      });
      if (worst != stopping.end())
        list.push_back({.before = describeLoss(*worst, isMpi)});
    }
    for (const std::string &note : scaling.notes)
      list.push_back({.before = note});
    return list;
  }

  [[nodiscard]] std::string describeLoss(std::size_t index, bool isMpi) const {
    const FunctionScaling &row = scaling.byFunction[index];
    return fmt::format("{} {} loses most: at {} it takes {} more than perfect scaling would, which "
                       "is {}% of the wall time.{}",
                       isMpi ? "Of MPI calls," : "Of the program's functions,", names[index],
                       sizeOf(runs.back().workers), formatSeconds(row.lost()),
                       formatShare(row.lost(), runs.back().wallTime),
                       isMpi ? " That includes waiting for other ranks." : "");
  }

  void writeFunction(JsonWriter &json, const FunctionScaling &row, const std::string &name) const {
    json.startObject();
    json.field("name", name);
    json.field("signature", scaling.functions[row.function].signature);
    for (const auto &[key, values] : {std::pair{"self", &row.self}, {"ideal", &row.ideal}}) {
      json.startArray(key);
      for (const double seconds : *values)
        json.element(seconds);
      json.endArray();
    }
    json.field("lost", row.lost());
    if (row.stopsAt)
      json.field("stops_at", *row.stopsAt);
    json.endObject();
  }

  const Scaling &scaling;
  const std::vector<ScalingRun> &runs;
  const View &view;
  bool isWeak;
  std::vector<std::string> names;    ///< For each of Scaling::byFunction.
  std::vector<std::size_t> stopping; ///< Places in that.
};

} // namespace

void writeScaling(const Scaling &scaling, const ScaleOptions &options, std::ostream &out) {
  if (options.format == "text") {
    out << ScalingReport(scaling, options.view, tableNameLimit).text();
  } else if (options.format == "html") {
    const ScalingReport report(scaling, options.view, pageNameLimit);
    writePage(out, [&](JsonWriter &json) { report.writePageFields(json); });
  } else {
    JsonWriter json(out);
    json.startObject();
    ScalingReport(scaling, options.view, unlimitedName).writeFields(json);
    json.endObject();
    out << '\n';
  }
}

void runScale(ScaleOptions options) {
  if (!options.workers.empty() && options.workers.size() != options.files.size())
    throw Error(fmt::format("--workers has {} for {}; give one for each, in their order",
                            counted(options.workers.size(), "number"),
                            counted(options.files.size(), "file")));
  std::vector<ScalingInput> inputs;
  for (const std::string &file : options.files) {
    inputs.push_back({file, loadShownProfile(file, options.output)});
    if (!options.workers.empty())
      inputs.back().workers = options.workers[inputs.size() - 1];
  }
  const Scaling scaling =
      studyScaling(std::move(inputs), options.isWeak ? ScalingMode::Weak : ScalingMode::Strong);
  fitToTerminal(options.view, options.output);
  writeOutput(options.output, [&](std::ostream &out) { writeScaling(scaling, options, out); });
}

} // namespace tickwood
