// The command line of `tickwood trace`.

#include "tools/trace/convert.h"

#include <CLI/CLI.hpp>

#include <iostream>

int main(int argc, char **argv) try {
  tickwood::trace::ConvertOptions options;
  CLI::App app("Convert the timeline of a run with TICKWOOD_TRACE=1, or of an MPE client",
               "tickwood trace");
  app.add_option("FILE", options.file, "A profile or its trace; by default the newest one here")
      ->type_name("");
  app.add_option("-f,--format", options.format,
                 "By default text, unless OUT is *.otf2 or *.pftrace")
      ->check(CLI::IsMember({"otf2", "perfetto", "text"}));
  app.add_option("-o,--output", options.output, "Where to write it; by default to stdout")
      ->type_name("OUT");
  app.add_option("--from", options.from, "Leave out what is earlier")->type_name("SECONDS");
  app.add_option("--to", options.to, "Leave out what is later")->type_name("SECONDS");
  app.add_option("--rank", options.ranks, "Only these ranks")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("N,...");
  app.footer("Examples:\n"
             "  tickwood trace -o run.pftrace      # for ui.perfetto.dev\n"
             "  tickwood trace run.tickwood --format otf2 -o run.otf2\n"
             "  tickwood trace --rank 0,1 --from 2.5 --to 2.6 | less");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  tickwood::trace::convert(options);
  return 0;
} catch (const std::exception &error) {
  std::cerr << "tickwood: " << error.what() << '\n';
  return 2;
}
