#include "tools/report.h"

#include "common/text/error.h"
#include "common/text/text.h"
#include "tools/function_search.h"
#include "tools/html/html.h"
#include "tools/output.h"
#include "tools/profile_input.h"
#include "tools/progress.h"
#include "tools/report/callers.h"
#include "tools/report/why.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace tickwood {
namespace {

/// Where each path repeats its callers, the size grows with the square of the depth.
constexpr unsigned maxStackDepth = 10'000;

struct Format {
  std::string_view name;
  void (*write)(const Profile &, const View &, std::ostream &);
  bool appliesDepth = false; ///< Otherwise the profile is pruned for it; likewise the threshold.
  bool appliesThreshold = false;
  bool repeatsCallers = false;
  bool isBinary = false;
};

constexpr std::array formats{
    Format{.name = "text", .write = writeText, .appliesDepth = true, .appliesThreshold = true},
    Format{.name = "lines", .write = writeLines, .appliesThreshold = true},
    Format{.name = "stages", .write = writeStages, .appliesThreshold = true},
    Format{.name = "ranks", .write = writeRanks},
    Format{.name = "json", .write = writeJson},
    Format{.name = "csv", .write = writeCsv},
    Format{.name = "html", .write = writeHtml},
    Format{.name = "xml", .write = writeXml, .appliesThreshold = true},
    Format{.name = "folded", .write = writeFolded, .repeatsCallers = true},
    Format{.name = "mathematica", .write = writeMathematica},
    Format{.name = "pprof", .write = writePprof, .repeatsCallers = true, .isBinary = true},
    Format{.name = "hatchet", .write = writeHatchet},
};

const Format &formatOf(const ReportOptions &options) {
  const auto *format = std::ranges::find(formats, options.format, &Format::name);
  if (format == formats.end())
    throw Error("unknown format " + options.format);
  if (options.rows == Rows::Paths && format->name != "csv")
    throw Error("--by path is for --format csv; the other formats have their own layout");
  return *format;
}

std::string describeScope(const ReportOptions &options) {
  std::vector<std::string> parts;
  for (const auto &[noun, numbers] :
       {std::pair{"rank", &options.scope.ranks}, {"thread", &options.scope.threads}})
    if (!numbers->empty())
      parts.push_back(
          fmt::format("{}{} {}", noun, numbers->size() > 1 ? "s" : "", fmt::join(*numbers, ", ")));
  if (options.scope.stage)
    parts.push_back("stage " + *options.scope.stage);
  if (options.subtree)
    parts.push_back(*options.subtree + " and its callees");
  return printable(fmt::to_string(fmt::join(parts, "; ")));
}

void fitToFormat(Profile &profile, const Format &format, const View &view) {
  const std::optional<unsigned> depth = format.appliesDepth ? std::nullopt : view.maxDepth;
  const std::optional<double> share = format.appliesThreshold ? std::nullopt : view.minShare;
  if (depth || share)
    prune(profile, depth.value_or(std::numeric_limits<unsigned>::max()), share.value_or(0));
  if (!format.repeatsCallers)
    return;
  if (const unsigned levels = std::ranges::max(pathDepths(profile.totals.tree));
      levels > maxStackDepth)
    throw Error(fmt::format("the call tree is {} levels deep, and the limit for --format {} is {}; "
                            "cut it with --depth",
                            levels, format.name, maxStackDepth));
}

} // namespace

std::vector<std::string> reportFormatNames() {
  std::vector<std::string> names(formats.size());
  std::ranges::transform(formats, names.begin(), &Format::name);
  return names;
}

void writeReport(Profile profile, const ReportOptions &options, std::ostream &out) {
  if (options.why) {
    out << explainFunction(profile, *options.why);
    return;
  }
  Scope scope = options.scope;
  if (options.subtree)
    scope.subtrees = findCalledFunctions(profile, *options.subtree);
  narrow(profile, scope);
  View view = options.view;
  view.scope = describeScope(options);
  if (options.callers) {
    out << formatCallers(profile, findCalledFunctions(profile, *options.callers), view);
    return;
  }
  const Format &format = formatOf(options);
  fitToFormat(profile, format, view);
  (options.rows == Rows::Paths ? writePathCsv : format.write)(profile, view, out);
}

Profile loadShownProfile(const std::string &path, const std::string &output) {
  requireOtherFile(output, path);
  Profile profile = loadProfile(path);
  narrow(profile, {});
  return profile;
}

void runReport(ReportOptions options) {
  const bool isTerminal = fitToTerminal(options.view, options.output);
  if (formatOf(options).isBinary && isTerminal)
    throw Error("--format " + options.format + " is binary; name a file with -o");
  const std::string path = profileOrNewest(options.file);
  requireOtherFile(options.output, path);
  Profile profile = loadProfile(path);
  writeOutput(options.output, [&](std::ostream &out) {
    std::optional<Progress> progress;
    if (!isStdout(options.output)) // A pager may be showing the report.
      progress.emplace("Writing " + printable(options.output));
    writeReport(std::move(profile), options, out);
  });
}

} // namespace tickwood
