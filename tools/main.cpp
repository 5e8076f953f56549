// The command line. CLI11 is slow to compile, so no other file includes it.

#include "common/text/error.h"
#include "tools/cc.h"
#include "tools/diff.h"
#include "tools/merge.h"
#include "tools/programs.h"
#include "tools/report.h"
#include "tools/run.h"
#include "tools/scale.h"
#include "tools/suggest.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <iostream>

namespace tickwood {
namespace {

constexpr int slowerStatus = 1;
constexpr int failureStatus = 2;

CLI::Option *limitTo(CLI::Option *option, const std::vector<std::string> &words) {
  return option->check(CLI::IsMember(words))->option_text("{" + CLI::detail::join(words) + "}");
}

/// An option whose `words` stand for the values of an enumeration, in order.
template <typename Enum>
CLI::Option *addChoice(CLI::App &app, const std::string &name, auto &target,
                       const std::vector<std::string> &words, const std::string &help) {
  const auto choose = [&target, words](const std::string &word) {
    target = static_cast<Enum>(std::ranges::find(words, word) - words.begin());
  };
  return limitTo(app.add_option_function<std::string>(name, choose, help), words);
}

/// Takes `5` and `5%` alike.
CLI::Option *addPercent(CLI::App &app, const std::string &name, std::optional<double> &target,
                        double unit, const std::string &help) {
  const auto read = [&target, name, unit](std::string text) {
    if (text.ends_with('%'))
      text.pop_back();
    char *end = nullptr;
    const double percent = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !std::isfinite(percent) || percent < 0)
      throw CLI::ValidationError(name, "'" + text + "' is not a percentage from 0 up");
    target = percent * unit;
  };
  return app.add_option_function<std::string>(name, read, help)->type_name("PERCENT");
}

CLI::Validator atLeast(unsigned least) {
  return CLI::Range(least, std::numeric_limits<unsigned>::max()).description("");
}

void addProfile(CLI::App &app, std::string &file) {
  app.add_option("FILE", file, "The profile; by default the newest one here")->type_name("");
}

void addOutput(CLI::App &app, std::string &output) {
  app.add_option("-o,--output", output, "Where to write it; by default to stdout")
      ->type_name("OUT");
}

CLI::Option *addFormat(CLI::App &app, std::string &format, const std::vector<std::string> &names) {
  return limitTo(app.add_option("-f,--format", format, "What to write; by default text"), names);
}

void addNamesAndTop(CLI::App &app, View &view, const std::string &topHelp) {
  addChoice<NameStyle>(app, "--names", view.names, {"short", "full", "mangled"},
                       "How to spell functions; by default short");
  app.add_option("--top", view.topFunctions, topHelp)->check(atLeast(0))->type_name("N");
}

void addCc(CLI::App &app, CcOptions &options) {
  CLI::App *cc = app.add_subcommand("cc", "Run a compiler so that its program is profiled");
  cc->add_option("--filter", options.filter, "Chooses the functions; by default all of yours")
      ->type_name("FILE");
  cc->add_flag("--flops", options.flops, "Count floating-point operations");
  cc->add_flag("--heap", options.heap, "Count heap allocations");
  cc->prefix_command();
  cc->footer("The compiler and its arguments follow the options:\n"
             "  tickwood cc clang++-" TICKWOOD_LLVM_MAJOR " -O2 app.cpp\n"
             "  make CC=\"tickwood cc --filter $PWD/app.filter mpicc\"");
  cc->callback([cc, &options] {
    options.command = cc->remaining();
    runCc(options);
  });
}

void addRun(CLI::App &app) {
  CLI::App *run = app.add_subcommand(
      "run", "Profile a program that was not rebuilt, or one that loads instrumented code");
  run->footer(
      "Write: tickwood run PROGRAM [ARGUMENT]...\nWith MPI: mpiexec -n 4 tickwood run PROGRAM");
  run->prefix_command();
  run->callback([run] { runPreloaded(run->remaining()); });
}

void addReport(CLI::App &app, ReportOptions &options) {
  CLI::App *report = app.add_subcommand("report", "Show a profile");
  addProfile(*report, options.file);
  CLI::Option *format = addFormat(*report, options.format, reportFormatNames());
  addOutput(*report, options.output);
  CLI::Option *why =
      report
          ->add_option("--why", options.why, "Explain why a function is, or is not, in the profile")
          ->option_text("NAME")
          ->excludes(format);
  report->add_option("--callers", options.callers, "Show who calls a function")
      ->option_text("NAME")
      ->excludes(format, why);

  report->option_defaults()->group("What to keep");
  const auto addNumbers = [&](const char *name, std::vector<std::uint32_t> &numbers,
                              const char *help) {
    report->add_option(name, numbers, help)
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("N,M");
  };
  addNumbers("--rank", options.scope.ranks, "These ranks");
  addNumbers("--thread", options.scope.threads, "These threads of each rank");
  report->add_option("--stage", options.scope.stage, "This stage")->type_name("NAME");
  report->add_option("--subtree", options.subtree, "This function and its callees")
      ->type_name("NAME");
  report->add_option("--depth", options.view.maxDepth, "This many levels of the tree")
      ->check(atLeast(1))
      ->type_name("N");
  addPercent(*report, "--threshold", options.view.minShare, 0.01,
             "The paths with at least this share of the time");

  report->option_defaults()->group("How to show it");
  addChoice<SortKey>(*report, "--sort", options.view.sort, {"total", "self", "calls", "name"},
                     "The order of callees and functions");
  addNamesAndTop(*report, options.view, "The functions that text and lines list; by default 10");
  addChoice<Rows>(*report, "--by", options.rows, {"function", "path"},
                  "The rows of csv; by default functions");
  report->footer("Examples:\n"
                 "  tickwood report\n"
                 "  tickwood report --rank 3 --subtree solve --threshold 0.5\n"
                 "  tickwood report --callers MPI_Allreduce\n"
                 "  tickwood report run.tickwood --format json -o run.json\n"
                 "  tickwood report --format folded | flamegraph.pl > run.svg\n"
                 "  tickwood report --why Vec3::dot");
  report->callback([&options] { runReport(options); });
}

void addDiff(CLI::App &app, DiffOptions &options, int &status) {
  CLI::App *diff = app.add_subcommand("diff", "Show what got slower or faster between two runs");
  diff->add_option("A", options.before, "The profile to compare with")->required()->type_name("");
  diff->add_option("B", options.after, "The new profile")->required()->type_name("");
  addFormat(*diff, options.format, {"text", "html"});
  addOutput(*diff, options.output);
  addPercent(*diff, "--fail-above", options.failAbove, 1,
             "Exit with 1 if the run, or a function with 5% of it, is this much slower");
  addChoice<Rows>(*diff, "--by", options.rows, {"function", "path"}, "Only this table");
  addNamesAndTop(*diff, options.view, "The rows of each table; by default 20");
  diff->footer("Examples:\n"
               "  tickwood diff old.tickwood new.tickwood\n"
               "  tickwood diff main.tickwood branch.tickwood --fail-above 10");
  diff->callback([&options, &status] { status = runDiff(options) ? 0 : slowerStatus; });
}

void addScale(CLI::App &app, ScaleOptions &options) {
  CLI::App *scale =
      app.add_subcommand("scale", "Show speed-up over ranks or threads, and what stops scaling");
  scale->add_option("FILE", options.files, "Profiles of one program, in any order")
      ->required()
      ->type_name("");
  addFormat(*scale, options.format, {"text", "json", "html"});
  addOutput(*scale, options.output);
  CLI::Option *strong =
      scale->add_flag("--strong")->description("The problem is the same in each run; the default");
  scale->add_flag("--weak", options.isWeak, "The problem grows with the ranks or threads")
      ->excludes(strong);
  scale
      ->add_option("--workers", options.workers,
                   "The size of each run; by default its threads on all ranks")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(atLeast(1))
      ->option_text("N,M");
  addNamesAndTop(*scale, options.view, "The functions that text lists; by default 10");
  scale->footer("Examples:\n"
                "  tickwood scale n1.tickwood n4.tickwood n16.tickwood\n"
                "  tickwood scale --weak *.tickwood --format html -o scaling.html");
  scale->callback([&options] { runScale(options); });
}

void addSuggest(CLI::App &app, SuggestOptions &options) {
  CLI::App *suggest = app.add_subcommand("suggest", "Print a filter that makes measuring cheaper");
  addProfile(*suggest, options.file);
  addOutput(*suggest, options.output);
  suggest->footer("Example:\n"
                  "  tickwood suggest run.tickwood >> app.filter\n"
                  "  tickwood cc --filter app.filter clang++-" TICKWOOD_LLVM_MAJOR " -O2 app.cpp");
  suggest->callback([&options] { runSuggest(options); });
}

void addMerge(CLI::App &app, MergeOptions &options) {
  CLI::App *merge = app.add_subcommand("merge", "Join the files of a killed or forking job");
  merge->add_option("FILE", options.files, "The profiles")->required()->type_name("");
  merge->add_option("-o,--output", options.output, "Where to write the result; may be a FILE")
      ->required()
      ->type_name("OUT");
  merge->footer("Example:\n  tickwood merge app.*.tickwood -o job.tickwood");
  merge->callback([&options] { runMerge(options); });
}

/// A subcommand that is a program in libexec/, so that `tickwood` never loads its libraries.
struct HelperProgram {
  std::string_view command;
  std::string_view description;
};

constexpr std::array<HelperProgram, 2> helperPrograms{{
    {"trace", "Convert the timeline of a traced run"},
    {"scan", "List a project's functions, and the rule that selects each"},
}};

[[noreturn]] void runHelperProgram(const HelperProgram &helper, Command arguments) {
  const std::string program = installPrefix() / fmt::format("libexec/tickwood-{}", helper.command);
  arguments.insert(arguments.begin(), program);
  const int error = become(std::move(arguments));
  throw Error(
      fmt::format("cannot run {}: {}", program,
                  error == ENOENT ? "this Tickwood was built without it" : std::strerror(error)));
}

int run(int argc, char **argv) {
  for (const HelperProgram &helper : helperPrograms)
    if (argc > 1 && argv[1] == helper.command)
      runHelperProgram(helper, {argv + 2, argv + argc});

  CLI::App app("Profiles C, C++ and Fortran programs, serial, threaded or MPI.", "tickwood");
  app.set_version_flag("--version", "tickwood " TICKWOOD_VERSION " for LLVM " TICKWOOD_LLVM_MAJOR);
  app.require_subcommand(0, 1);
  CcOptions cc;
  addCc(app, cc);
  addRun(app);
  ReportOptions report;
  addReport(app, report);
  int status = 0;
  DiffOptions diff;
  addDiff(app, diff, status);
  ScaleOptions scale;
  addScale(app, scale);
  SuggestOptions suggest;
  addSuggest(app, suggest);
  MergeOptions merge;
  addMerge(app, merge);
  for (const auto &[command, description] : helperPrograms)
    app.add_subcommand(std::string(command), std::string(description));
  app.footer("Example:\n"
             "  tickwood cc clang++-" TICKWOOD_LLVM_MAJOR " -O2 app.cpp -o app\n"
             "  ./app\n"
             "  tickwood report\n\n"
             "Each subcommand has its own --help.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : failureStatus;
  }
  if (!app.get_subcommands().empty())
    return status;
  std::cerr << app.help();
  return failureStatus;
}

} // namespace
} // namespace tickwood

int main(int argc, char **argv) {
  try {
    return tickwood::run(argc, argv);
  } catch (const std::exception &error) {
    std::cerr << "tickwood: " << error.what() << '\n';
    return tickwood::failureStatus;
  }
}
