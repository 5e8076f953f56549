// The command line. CLI11 is slow to compile, so no other file includes it.

#include "tools/cc.h"
#include "tools/helper_programs.h"
#include "tools/merge.h"
#include "tools/report.h"

#include <CLI/CLI.hpp>

#include <iostream>

namespace tickwood {
namespace {

constexpr int failureStatus = 2;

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

void addReport(CLI::App &app, ReportOptions &options) {
  CLI::App *report = app.add_subcommand("report", "Show a profile");
  report->add_option("FILE", options.file, "The profile; by default the newest one here")
      ->type_name("");
  CLI::Option *format = report->add_option("-f,--format", options.format, "What to write")
                            ->check(CLI::IsMember(reportFormatNames()))
                            ->capture_default_str();
  report->add_option("-o,--output", options.output, "Where to write it; by default to stdout")
      ->type_name("OUT");
  report->add_option("--rank", options.scope.ranks, "Only these ranks")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N,...");
  report->add_option("--thread", options.scope.threads, "Only these threads of each rank")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N,...");
  report->add_option("--stage", options.scope.stage, "Only this stage")->type_name("NAME");
  report->add_option("--subtree", options.subtree, "Only this function and its callees")
      ->type_name("NAME");
  report->add_option("--why", options.why, "Explain why a function is, or is not, in the profile")
      ->type_name("NAME")
      ->excludes(format);
  report->footer("Examples:\n"
                 "  tickwood report\n"
                 "  tickwood report run.tickwood --format json -o run.json\n"
                 "  tickwood report --why Vec3::dot");
  report->callback([&options] { runReport(options); });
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

int run(int argc, char **argv) {
  for (const HelperProgram &helper : helperPrograms)
    if (argc > 1 && argv[1] == helper.command)
      runHelperProgram(helper, argv + 2);

  CLI::App app("Profiles C, C++ and Fortran programs, serial, threaded or MPI.", "tickwood");
  app.set_version_flag("--version", "tickwood " TICKWOOD_VERSION " for LLVM " TICKWOOD_LLVM_MAJOR);
  app.require_subcommand(0, 1);
  CcOptions cc;
  addCc(app, cc);
  ReportOptions report;
  addReport(app, report);
  MergeOptions merge;
  addMerge(app, merge);
  for (const auto &[command, description] : helperPrograms)
    app.add_subcommand(std::string(command), std::string(description));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : failureStatus;
  }
  if (!app.get_subcommands().empty())
    return 0;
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
