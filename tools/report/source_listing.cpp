#include "tools/report/source_listing.h"

#include "common/text/text.h"

#include <algorithm>

namespace tickwood {
namespace {

/// Of self time. What is left below this comes from rounding.
constexpr double negligibleRest = 0.001;

class SourceListing {
public:
  SourceListing(const FunctionStatistics &measured, std::span<const Cause> spots,
                SourceFiles &sources, const ListingOptions &options)
      : measured(measured), spots(spots), sources(sources), options(options) {}

  std::vector<ListingRow> list() && {
    collect();
    std::vector<const FileEntries::value_type *> order;
    for (const auto &file : files)
      order.push_back(&file);
    std::ranges::sort(order, {}, [](const auto *file) {
      return std::pair{-file->second.seconds, std::string_view(file->first)};
    });
    for (const auto *file : order)
      addFile(file->first, file->second);
    addRest();
    return std::move(rows);
  }

private:
  using Kind = ListingRow::Kind;

  struct LineEntry {
    Time self;
    Cause loop; ///< The one that starts here, if any.
    std::vector<Cause> spots;
  };
  struct FileEntry {
    double seconds = 0;
    std::map<std::uint32_t, LineEntry> lines;
  };
  using FileEntries = std::map<std::string, FileEntry>;

  [[nodiscard]] bool isListed(const Cause &cause) const {
    return cause.self.seconds >= options.minSeconds;
  }

  void collect() {
    for (const Cause &loop : byLoop(spots))
      if (isListed(loop))
        files[loop.spot->loopFile].lines[loop.spot->loopLine].loop = loop;
    for (const Cause &line : byLine(spots))
      if (isListed(line))
        files[line.spot->file].lines.try_emplace(line.spot->line);
    for (const Cause &cause : spots) {
      const Spot &spot = *cause.spot;
      const auto file = files.find(spot.file);
      const bool hasRow = file != files.end() && file->second.lines.contains(spot.line);
      LineEntry &entry = hasRow ? file->second.lines[spot.line] : spot.line > 0 ? light : lineless;
      entry.self += cause.self;
      entry.spots.push_back(cause);
      if (hasRow)
        file->second.seconds += cause.self.seconds;
    }
  }

  void addOutside(const LineEntry &entry) {
    for (const Cause &symbol : byOutsideSymbol(entry.spots))
      if (isListed(symbol))
        rows.push_back({Kind::Outside, "in " + describeOutside(*symbol.spot), symbol.self});
  }

  void addFile(const std::string &path, const FileEntry &file) {
    const SourceFile &source = sources.find(path);
    const std::size_t first = rows.size();
    rows.push_back({Kind::File, printable(path)});
    if (!source.caveat.empty())
      rows.push_back({Kind::Caveat, source.caveat});
    std::uint64_t next = 1; // The first line that has no row yet.
    const auto addContext = [&](std::uint64_t end) {
      for (; next < end && next <= source.lines.size(); ++next)
        rows.push_back({Kind::Line, source.line(next), {}, static_cast<std::uint32_t>(next)});
    };
    std::uint64_t contextEnd = 0;
    for (const auto &[number, entry] : file.lines) {
      addContext(std::min<std::uint64_t>(contextEnd, number));
      next = std::max<std::uint64_t>(next, number - std::min(number, options.contextLines));
      addContext(number);
      if (const auto &[loop, self] = entry.loop; loop != nullptr)
        rows.push_back({Kind::Loop, describeLoop("Loop", *loop), self});
      rows.push_back({Kind::Line, source.line(number), entry.self, number});
      addOutside(entry);
      next = std::uint64_t{number} + 1;
      contextEnd = next + options.contextLines;
    }
    addContext(contextEnd);
    unindent(std::span(rows).subspan(first));
  }

  static void unindent(std::span<ListingRow> listed) {
    std::size_t common = notFound;
    for (const ListingRow &row : listed)
      if (row.kind == Kind::Line)
        common = std::min(common, row.text.find_first_not_of(' '));
    for (ListingRow &row : listed)
      if (row.kind == Kind::Line)
        row.text.erase(0, common);
  }

  void addRest() {
    const auto add = [&](const char *text, const Time &time) {
      if (time.seconds > negligibleRest * measured.self.seconds)
        rows.push_back({Kind::Rest, text, time});
    };
    add("On other lines", light.self);
    addOutside(light);
    add("On no known line", lineless.self);
    addOutside(lineless);
    const double blocked = std::min(blockedSeconds(measured.counters), measured.self.seconds);
    add("Blocked, off the CPU", {blocked});
    double unplaced = measured.self.seconds - blocked;
    for (const Cause &cause : spots)
      unplaced -= cause.self.seconds;
    add("On the CPU, but not placed by any sample", {unplaced});
  }

  const FunctionStatistics &measured;
  std::span<const Cause> spots;
  SourceFiles &sources;
  const ListingOptions &options;
  FileEntries files;
  LineEntry light;
  LineEntry lineless;
  std::vector<ListingRow> rows;
};

} // namespace

std::vector<ListingRow> listSource(const FunctionStatistics &measured, std::span<const Cause> spots,
                                   SourceFiles &sources, const ListingOptions &options) {
  return SourceListing(measured, spots, sources, options).list();
}

} // namespace tickwood
