// The hot loops and lines, under their call paths. docs/finding-the-cause.md describes the report.

#include "common/analysis/text_table.h"
#include "common/text/text.h"
#include "tools/report/formats.h"
#include "tools/report/source_listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

namespace tickwood {
namespace {

constexpr double defaultLineShare = 0.005;
constexpr double ownBlockShare = 0.02;
constexpr std::size_t maxShownFrames = 12;

/// A call path, or all of a function's paths that are too light to stand alone.
struct Block {
  PathIndex path = rootPath; ///< The heaviest.
  std::size_t pathCount = 0;
  FunctionStatistics figures;
  std::vector<Cause> spots;
};

class LinesReport {
public:
  LinesReport(const Profile &profile, const View &view, std::ostream &out)
      : profile(profile), tree(profile.totals.tree), view(view), out(out), times(pathTimes(tree)),
        whole(times[rootPath].total.seconds),
        minSeconds(view.minShare.value_or(defaultLineShare) * whole),
        names(namesInTree(profile.functions, tree, view.names, tableNameLimit)), sources(profile) {
    for (const CallPath &path : tree.paths())
      addSpots(spots, profile, path.metrics);
  }

  void write() {
    writeBanner();
    if (spots.empty())
      writeSentence(profile.run.timing == Timing::Off
                        ? "There are no lines, since timing was off."
                        : "There are no lines, since the profile holds no samples of them.");
    writeLoops();
    writeLibraries();
    if (!spots.empty())
      writeBlocks();
  }

private:
  void writeSentence(std::string_view text) { out << wrapped(text, view.width, "  "); }

  void writeTitle(std::string_view title) { out << heading(title, view.colour); }

  void writeBanner() {
    const Totals &totals = profile.totals;
    out << inked("Tickwood lines: ", Ink::Bold, view.colour) << printable(profile.run.command)
        << '\n';
    if (!view.scope.empty())
      writeSentence("Only " + view.scope + ".");
    if (!spots.empty())
      writeSentence(fmt::format(
          "Times are estimated by sampling{}{}. Shares are of all measured time, {}.",
          totals.threads > totals.ranks ? ", summed over threads" : "",
          totals.ranks > 1 ? ", and means per rank" : "", formatSeconds(perRank(whole, totals))));
    for (const std::string &note : profile.run.notes)
      writeSentence(printable(note));
  }

  [[nodiscard]] std::string secondsText(double seconds) const {
    return formatSeconds(perRank(seconds, profile.totals));
  }

  /// self, +/- and %, and then `more`.
  [[nodiscard]] TextTable::Row cells(const Time &time, const TextTable::Row &more) const {
    TextTable::Row row(3);
    if (time.seconds > 0)
      row = {secondsText(time.seconds), time.variance > 0 ? secondsText(time.error()) : "",
             formatShare(time.seconds, whole)};
    append(row, more);
    return row;
  }

  [[nodiscard]] std::vector<Cause> heaviest(std::vector<Cause> causes) const {
    std::erase_if(causes, [&](const Cause &cause) { return cause.self.seconds < minSeconds; });
    causes.resize(std::min(causes.size(), view.topFunctions));
    return causes;
  }

  void writeLoops() {
    const std::vector<Cause> loops = heaviest(byLoop(spots));
    if (loops.empty())
      return;
    TextTable table({"self", "+/-", "%", "loop"});
    for (const auto &[loop, self] : loops)
      table.add(cells(self, {describeLoop(describeLine(loop->loopFile, loop->loopLine), *loop)}));
    writeTitle("Loops, with what is inlined into them and without inner loops");
    out << table.format(view.colour);
  }

  void writeLibraries() {
    const std::vector<Cause> libraries = heaviest(byLibrary(spots));
    if (libraries.empty())
      return;
    const std::vector<Cause> symbols = byOutsideSymbol(spots);
    TextTable table({"self", "+/-", "%", "library and symbol"});
    for (const Cause &library : libraries) {
      table.add(cells(library.self, {describeOutside({.library = library.spot->library})}));
      std::vector<Cause> own;
      std::ranges::copy_if(symbols, std::back_inserter(own), [&](const Cause &symbol) {
        return symbol.spot->library == library.spot->library && !symbol.spot->outside.empty();
      });
      for (const auto &[symbol, self] : heaviest(own))
        table.add(cells(self, {"  " + describeOutside({.outside = symbol->outside})}));
    }
    writeTitle("Outside instrumented code");
    out << table.format(view.colour);
  }

  [[nodiscard]] std::vector<Block> findBlocks() const {
    const std::vector<Counters> counters = pathCounters(tree);
    const std::vector<bool> outermost = tree.outermost();
    const double aloneFrom = view.minShare.value_or(ownBlockShare) * whole;
    std::map<std::pair<FunctionIndex, PathIndex>, Block> sums;
    for (PathIndex path = 1; path < tree.size(); ++path) {
      const auto &[parent, function, metrics] = tree[path];
      if (metrics.self == 0)
        continue;
      Block &block = sums[{function, metrics.self >= aloneFrom ? path : rootPath}];
      if (metrics.self > tree[block.path].metrics.self)
        block.path = path;
      ++block.pathCount;
      block.figures.add(pathStatistics(tree[path], times[path], counters[path]), outermost[path]);
      addSpots(block.spots, profile, metrics);
    }
    std::vector<Block> blocks;
    for (auto &[key, block] : sums)
      if (block.figures.self.seconds >= minSeconds)
        blocks.push_back(std::move(block));
    std::ranges::sort(blocks, {}, [](const Block &block) {
      return std::pair{-block.figures.self.seconds, block.path};
    });
    return blocks;
  }

  void writeBlocks() {
    const std::vector<Block> blocks = findBlocks();
    for (const Block &block : firstOf(blocks, view.topFunctions))
      writeBlock(block);
    if (blocks.size() > view.topFunctions)
      out << fmt::format("\n--top {} adds the lighter call paths.\n", blocks.size());
  }

  [[nodiscard]] std::string describePath(PathIndex path) const {
    std::deque<std::string_view> frames;
    for (; path != rootPath && frames.size() <= maxShownFrames; path = tree[path].parent)
      frames.push_front(names[tree[path].function]);
    if (path != rootPath)
      frames.push_front(ellipsis);
    return fmt::to_string(fmt::join(frames, " > "));
  }

  void writeBlock(const Block &block) {
    writeTitle(fmt::format("{}: {} self, {}%", names[tree[block.path].function],
                           formatTime(block.figures.self, profile.totals.ranks),
                           formatShare(block.figures.self.seconds, whole)));
    const auto writeFact = [&](const std::string &text) {
      out << wrapped("  " + text, view.width, "    ");
    };
    writeFact(
        (block.pathCount > 1 ? fmt::format("Over {} paths, most on ", block.pathCount) : "Path: ") +
        describePath(block.path));
    const std::string rates = describeRates(block.figures.counters, block.figures.total.seconds);
    if (!rates.empty())
      writeFact("With its callees: " + rates);
    if (const double preempted = block.figures.counters[Counter::Preempted];
        preempted > 0 && preempted >= minSeconds)
      writeFact(fmt::format("Its times include {} of waiting for a core", secondsText(preempted)));

    TextTable table({"self", "+/-", "%", "line", "source"});
    for (const ListingRow &row : listSource(block.figures, block.spots, sources, {minSeconds}))
      table.add(cells(row.self, {row.line > 0 ? fmt::to_string(row.line) : "", textOf(row)}),
                inkOf(row.kind));
    out << table.format(view.colour);
  }

  static std::string textOf(const ListingRow &row) {
    switch (row.kind) {
    case ListingRow::Kind::Line:
      return row.text.empty() ? "|" : "| " + row.text;
    case ListingRow::Kind::Outside:
      return "    " + row.text;
    case ListingRow::Kind::Caveat:
      return "(" + row.text + ")";
    default:
      return row.text;
    }
  }

  static Ink inkOf(ListingRow::Kind kind) {
    constexpr std::array inks{Ink::Faint, Ink::Yellow, Ink::Bold,
                              Ink::Plain, Ink::Plain,  Ink::Faint};
    return inks.at(static_cast<std::size_t>(kind));
  }

  const Profile &profile;
  const CallTree &tree;
  const View &view;
  std::ostream &out;
  std::vector<PathTimes> times;
  double whole;
  double minSeconds;
  std::vector<std::string> names;
  SourceFiles sources;
  std::vector<Cause> spots;
};

} // namespace

void writeLines(const Profile &profile, const View &view, std::ostream &out) {
  LinesReport(profile, view, out).write();
}

} // namespace tickwood
