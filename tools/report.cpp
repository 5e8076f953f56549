#include "tools/report.h"

#include "common/error.h"
#include "tools/function_search.h"
#include "tools/output.h"
#include "tools/profile_input.h"
#include "tools/report/formats.h"
#include "tools/report/why.h"

#include <algorithm>
#include <array>
#include <iostream>

namespace tickwood {
namespace {

struct Format {
  std::string_view name;
  void (*write)(const Profile &, std::ostream &);
};

constexpr std::array formats{Format{"text", writeText}, Format{"json", writeJson}};

} // namespace

std::vector<std::string> reportFormatNames() {
  std::vector<std::string> names(formats.size());
  std::ranges::transform(formats, names.begin(), &Format::name);
  return names;
}

void runReport(const ReportOptions &options) {
  const auto *format = std::ranges::find(formats, options.format, &Format::name);
  if (format == formats.end())
    throw Error("unknown format " + options.format);
  const std::string path = options.file.empty() ? newestProfile() : options.file;
  requireOtherFile(options.output, path);
  if (options.file.empty())
    std::cerr << "Reading " << path << '\n';

  Profile profile = loadProfile(path);
  Scope scope = options.scope;
  if (options.subtree)
    scope.subtrees = findCalledFunctions(profile, *options.subtree);
  if (!options.why)
    narrow(profile, scope);
  writeOutput(options.output, [&](std::ostream &out) {
    if (options.why)
      out << explainFunction(profile, *options.why);
    else
      format->write(profile, out);
  });
}

} // namespace tickwood
