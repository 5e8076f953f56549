#include "tools/report.h"

#include "common/error.h"
#include "tools/output.h"
#include "tools/profile_input.h"
#include "tools/report/formats.h"
#include "tools/report/why.h"

#include <algorithm>
#include <array>
#include <filesystem>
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
  if (std::error_code ignored; std::filesystem::equivalent(path, options.output, ignored))
    throw Error("the report would overwrite its own profile, " + path + "; choose another -o");
  if (options.file.empty())
    std::cerr << "Reading " << path << '\n';

  const Profile profile = loadProfile(path);
  writeOutput(options.output, [&](std::ostream &out) {
    if (options.why)
      out << explainFunction(profile, *options.why);
    else
      format->write(profile, out);
  });
}

} // namespace tickwood
