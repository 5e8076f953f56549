#include "tools/html/source_view.h"

#include "tools/html/page.h"
#include "tools/report/source_listing.h"

#include <algorithm>

namespace tickwood {
namespace {

constexpr double listedShare = 0.001;
constexpr std::uint32_t contextLines = 3;

} // namespace

void writeSourceView(JsonWriter &json, const Profile &profile,
                     std::span<const FunctionStatistics> functions) {
  if (std::ranges::none_of(profile.spots,
                           [](const auto &entry) { return entry.second.isResolved(); }))
    return;
  const std::vector<std::vector<Cause>> spots = spotsByFunction(profile);
  const double whole = profile.totals.tree.totals()[rootPath];
  const auto writeTime = [&](std::string_view name, double seconds) {
    if (seconds > 0)
      json.count(name, std::round(nanoseconds(perRank(seconds, profile.totals))));
  };
  SourceFiles sources(profile);
  json.startArray("listings");
  for (const FunctionStatistics &figures : functions) {
    if (figures.self.seconds == 0 || figures.self.seconds < listedShare * whole)
      continue;
    json.startObject();
    json.count("label", labelOf(figures.function));
    json.startArray("rows");
    for (const ListingRow &row :
         listSource(figures, spots[figures.function], sources, {.contextLines = contextLines})) {
      json.startObject();
      json.field("kind", listingKindNames.at(static_cast<std::size_t>(row.kind)));
      json.field("text", row.text);
      if (row.line > 0)
        json.field("line", row.line);
      writeTime("self", row.self.seconds);
      writeTime("error", row.self.error());
      json.endObject();
    }
    json.endArray();
    json.endObject();
  }
  json.endArray();
}

} // namespace tickwood
