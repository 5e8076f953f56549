// Any bytes are either refused with an Error, or are a profile that every report can show.

#include "common/format/profile_file.h"
#include "common/format/profile_schema.h"
#include "common/text/error.h"
#include "common/text/hash.h"
#include "tools/diff.h"
#include "tools/report.h"
#include "tools/suggest.h"

#include <cstring>
#include <sstream>
#include <utility>

namespace tickwood {
namespace {

/// Mends sizes and checksums, or nearly no mutation would get past them.
std::string mended(std::string_view bytes) {
  constexpr std::size_t smallRest = 48; // Likely bytes that were inserted into the last part.
  bytes.remove_prefix(std::min(bytes.size(), encodeFileHeader(0).size()));
  std::string parts;
  for (schema::PartHeader header{}; bytes.size() >= sizeof header;
       bytes.remove_prefix(header.size)) {
    std::memcpy(&header, bytes.data(), sizeof header);
    bytes.remove_prefix(sizeof header);
    if (header.size > bytes.size() || bytes.size() - header.size < smallRest)
      header.size = bytes.size();
    const std::string_view body = bytes.substr(0, header.size);
    header.checksum = stableHash(body);
    parts.append(reinterpret_cast<const char *>(&header), sizeof header).append(body);
  }
  return encodeFileHeader(parts.size()) + parts;
}

/// The bits of `choice` pick the report and its options.
void show(const Profile &profile, std::uint64_t choice) {
  const auto oneIn = [&](unsigned count) {
    return std::exchange(choice, choice / count) % count == 0;
  };
  ReportOptions options;
  if (oneIn(4))
    options.view.maxDepth = 2;
  if (oneIn(4))
    options.view.minShare = 0.1;
  if (oneIn(8))
    options.scope.ranks = {0};
  if (oneIn(8))
    options.scope.stage = "Main";
  for (std::optional<std::string> *pattern : {&options.subtree, &options.callers, &options.why})
    if (oneIn(16))
      *pattern = "*a*";
  if (oneIn(8)) {
    suggestFilter(profile);
    formatComparison(profile, profile, compareProfiles(profile, profile), {});
  }
  const std::vector<std::string> formats = reportFormatNames();
  options.format = formats[choice % formats.size()];
  std::ostringstream out;
  writeReport(profile, options, out);
}

bool isShown(std::string_view bytes) {
  try {
    std::string damage;
    show(decodeProfile(bytes, &damage), stableHash(bytes));
    return damage.empty();
  } catch (const Error &) {
    return false;
  }
}

} // namespace
} // namespace tickwood

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  if (!tickwood::isShown({data, size}))
    tickwood::isShown(tickwood::mended({data, size}));
  return 0;
}
