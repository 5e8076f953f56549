#include "common/text/error.h"
#include "tools/scan/listing.h"
#include "tools/scan/sources.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include <getopt.h>

namespace tickwood {
namespace {

constexpr int failureStatus = 2;
constexpr std::string_view usage = R"(Lists a program's functions, and which rule selects each.
Usage: tickwood scan [-p BUILD_DIR] [OPTIONS]

  -p BUILD_DIR     Where compile_commands.json is; by default, here
  --filter FILE    The filter to try; by default that of TICKWOOD_FILTER, if any
  --why NAME       Explain the functions of this name alone
  --starter        Print a filter to start from
  -j, --jobs N     Files to read at once; by default one a core
)";

struct Options {
  std::string buildDirectory = ".";
  std::string filter;
  std::string why;
  unsigned jobs = 0;
  bool starter = false;
  bool help = false;
};

unsigned parseJobs(std::string_view text) {
  unsigned jobs = 0;
  if (std::from_chars(text.begin(), text.end(), jobs).ptr != text.end() || jobs == 0)
    throw Error(fmt::format("--jobs takes a positive number, not '{}'", text));
  return jobs;
}

Options parseOptions(int argc, char **argv) {
  constexpr std::array<option, 6> known{{{"filter", required_argument, nullptr, 'f'},
                                         {"why", required_argument, nullptr, 'w'},
                                         {"starter", no_argument, nullptr, 's'},
                                         {"jobs", required_argument, nullptr, 'j'},
                                         {"help", no_argument, nullptr, 'h'}}};
  Options options;
  if (const char *filter = std::getenv("TICKWOOD_FILTER"))
    options.filter = filter;
  for (int letter = 0; (letter = getopt_long(argc, argv, "p:j:h", known.data(), nullptr)) != -1;) {
    if (letter == 'p')
      options.buildDirectory = optarg;
    else if (letter == 'f')
      options.filter = optarg;
    else if (letter == 'w')
      options.why = optarg;
    else if (letter == 'j')
      options.jobs = parseJobs(optarg);
    else if (letter == '?')
      throw Error("'tickwood scan --help' lists the options");
    options.starter |= letter == 's';
    options.help |= letter == 'h';
  }
  if (optind < argc)
    throw Error(fmt::format("unexpected '{}'; write: tickwood scan -p BUILD_DIR", argv[optind]));
  return options;
}

int run(const Options &options) {
  if (options.help) {
    fmt::print("{}", usage);
    return 0;
  }
  const Filter filter = options.filter.empty() ? Filter() : Filter::load(options.filter);
  for (const std::string &warning : filter.warnings(/*hasLineTables=*/true))
    fmt::print(stderr, "tickwood: warning: {}\n", warning);
  const ScannedProgram program = scanSources(options.buildDirectory, options.jobs);
  if (program.otherFiles != 0)
    fmt::print(stderr, "tickwood: warning: left out Fortran, CUDA and assembly files: {}\n",
               program.otherFiles);

  if (options.starter)
    printStarterFilter(program.functions);
  else if (options.why.empty())
    listFunctions(program.functions, filter);
  else if (!explainName(program.functions, filter, options.why))
    throw Error(fmt::format("no function is named '{}'; a template or inline function exists only "
                            "where it is used",
                            options.why));
  if (program.failedFiles != 0)
    throw Error(fmt::format("the result is incomplete; files that do not compile: {}",
                            program.failedFiles));
  return 0;
}

} // namespace
} // namespace tickwood

int main(int argc, char **argv) {
  try {
    return tickwood::run(tickwood::parseOptions(argc, argv));
  } catch (const std::exception &error) {
    std::fflush(stdout);
    std::fprintf(stderr, "tickwood: %s\n", error.what());
    return tickwood::failureStatus;
  }
}
