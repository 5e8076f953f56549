#include "tools/trace/convert.h"

#include "common/text/error.h"
#include "tools/output.h"
#include "tools/trace/cut.h"
#include "tools/trace/formats.h"
#include "tools/trace/input.h"
#include "tools/trace/replay.h"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>

#include <unistd.h>

namespace tickwood::trace {
namespace {

namespace fs = std::filesystem;

template <typename... Values> void note(fmt::format_string<Values...> format, Values &&...values) {
  fmt::print(stderr, "tickwood: {}\n", fmt::format(format, std::forward<Values>(values)...));
}

std::string formatOf(const fs::path &output) {
  const fs::path extension = output.extension();
  if (extension == ".otf2")
    return "otf2";
  return extension == ".pftrace" || extension == ".perfetto-trace" ? "perfetto" : "text";
}

Cut cutOf(const ConvertOptions &options, const Recording &recording) {
  const auto timeOf = [](double seconds) {
    if (!(seconds >= 0))
      throw Error("--from and --to are seconds since the start of the run, from 0 up");
    return static_cast<Time>(std::min(seconds * 1e9, 0x1p63));
  };
  Cut cut{.from = timeOf(options.from), .ranks{options.ranks.begin(), options.ranks.end()}};
  if (options.to)
    cut.to = timeOf(*options.to);
  if (cut.to <= cut.from)
    throw Error("--to must be later than --from");
  for (const std::uint32_t rank : cut.ranks)
    if (std::ranges::count(recording.processes, rank, &RecordedProcess::rank) == 0)
      throw Error(fmt::format("the timeline has no rank {}; the job had ranks 0 to {}", rank,
                              recording.ranks - 1));
  return cut;
}

ReplayFacts play(Catalogue &catalogue, const Cut &cut, Sink &sink) {
  const ReplayFacts facts =
      replay(catalogue, cut == Cut() ? sink : *makeCutSink(catalogue, cut, sink), cut.to);
  if (cut.from > facts.end)
    throw Error(fmt::format("--from is past the end of the timeline, at {:.6f} s",
                            static_cast<double>(facts.end) * 1e-9));
  return facts;
}

/// `-o run.otf2` names the anchor file, and anything else a directory for `traces.otf2`.
fs::path anchorOf(const std::string &output) {
  if (isStdout(output))
    throw Error("an OTF2 archive is several files; name it with -o, as in -o run.otf2");
  const fs::path path(output);
  return path.extension() == ".otf2" && !fs::is_directory(path) ? path : path / "traces.otf2";
}

void requireOnlyArchiveFiles(const fs::path &locations) {
  const auto isArchiveFile = [](const fs::path &file) {
    return file.extension() == ".evt" || file.extension() == ".def";
  };
  if (fs::exists(locations) && !(fs::is_directory(locations) &&
                                 std::all_of(fs::directory_iterator(locations), {}, isArchiveFile)))
    throw Error(fmt::format("the OTF2 archive needs the name {}, which is taken; choose another -o",
                            locations.string()));
}

/// An earlier archive is replaced only once the new one is whole.
ReplayFacts writeArchive(Catalogue &catalogue, const Cut &cut, const fs::path &anchor) {
  const fs::path directory = anchor.parent_path();
  const std::string name = anchor.stem();
  requireOnlyArchiveFiles(directory / name);
  const fs::path draft = directory / fmt::format(".tickwood-{}.part", getpid());
  std::error_code error;
  if (fs::create_directories(draft, error); error)
    throw Error(fmt::format("cannot write {}: {}", anchor.string(), error.message()));
  try {
    const ReplayFacts facts = play(catalogue, cut, *makeOtf2Sink(catalogue, draft, name));
    fs::remove_all(directory / name);
    for (const std::string &part : {name, name + ".def", name + ".otf2"})
      fs::rename(draft / part, directory / part);
    fs::remove(draft);
    return facts;
  } catch (...) {
    fs::remove_all(draft, error);
    throw;
  }
}

void noteEndings(const Recording &recording) {
  std::map<std::string, std::vector<const RecordedProcess *>> byEnding;
  std::set<std::uint32_t> ranks;
  std::uint64_t lostCalls = 0;
  for (const RecordedProcess &process : recording.processes) {
    if (!process.ending.empty())
      byEnding[process.ending].push_back(&process);
    ranks.insert(process.rank);
    lostCalls += process.lostCalls;
  }
  for (const auto &[ending, processes] : byEnding)
    note("the timeline of rank {}{}{} ends early: {}", processes.front()->rank,
         processes.front()->isForked ? fmt::format("'s child {}", processes.front()->pid) : "",
         processes.size() > 1 ? fmt::format(" and {} more", processes.size() - 1) : "", ending);
  if (ranks.size() < recording.ranks)
    note("only {} of the {} ranks left a timeline here", ranks.size(), recording.ranks);
  if (lostCalls > 0)
    note("{} calls are missing, from signal handlers that interrupted the recorder", lostCalls);
}

void noteFacts(const ReplayFacts &facts) {
  if (facts.countedOnlyFunctions > 0)
    note("some calls of {} short and frequent function{} were only counted, and are missing; "
         "TICKWOOD_TIMING=exact keeps them",
         facts.countedOnlyFunctions, facts.countedOnlyFunctions == 1 ? "" : "s");
  if (facts.isWhole && facts.sends + facts.receives > 2 * facts.matches)
    note("{} messages matched, but {} sends and {} receives have no partner", facts.matches,
         facts.sends - facts.matches, facts.receives - facts.matches);
  else if (facts.isWhole && facts.matches > 0)
    note("all {} messages matched", facts.matches);
  if (facts.movedReceives > 0)
    note("{} receives were moved after their sends, by at most {:.3f} us", facts.movedReceives,
         static_cast<double>(facts.longestMove) * 1e-3);
}

} // namespace

void convert(ConvertOptions options) {
  const Recording recording = loadRecording(options.file);
  const Cut cut = cutOf(options, recording);
  const std::string format = options.format.empty() ? formatOf(options.output) : options.format;
  requireOtherFile(options.output, options.file);
  for (const RecordedProcess &process : recording.processes)
    requireOtherFile(options.output, process.path);
  if (format == "perfetto" && isStdout(options.output) && isatty(STDOUT_FILENO) != 0)
    throw Error("a Perfetto trace is not text; name a file with -o, as in -o run.pftrace");

  Catalogue catalogue{recording};
  ReplayFacts facts;
  if (format == "otf2") {
    const fs::path anchor = anchorOf(options.output);
    facts = writeArchive(catalogue, cut, anchor);
    note("wrote {}", anchor.string());
  } else {
    writeOutput(options.output, [&](std::ostream &out) {
      const auto makeSink = format == "text" ? makeTextSink : makePerfettoSink;
      facts = play(catalogue, cut, *makeSink(catalogue, out));
    });
  }
  noteEndings(recording);
  noteFacts(facts);
}

} // namespace tickwood::trace
