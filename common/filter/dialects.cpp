#include "common/filter/dialects.h"

#include "common/filter/lines.h"

namespace tickwood {

ParsedFilter parseFilter(std::string_view text, std::string_view path) {
  FilterLines lines(text, path);
  std::string first;
  while (first.empty() && lines.next())
    first = lowerCase(withoutComment(lines.line()));
  if (first.starts_with("scorep_"))
    return parseScorePFilter(text, path);
  if (first.starts_with("begin_"))
    return parseTauFilter(text, path);
  if (first.starts_with('[') || first.starts_with("fun:") || first.starts_with("src:"))
    return parseXRayFilter(text, path);
  return parseNativeFilter(text, path);
}

Pattern pathPattern(std::string_view glob) {
  if (glob.starts_with('/') || glob.starts_with('*'))
    return {.text = std::string(glob), .target = Target::Path};
  while (glob.starts_with("./") || glob.starts_with("../"))
    glob.remove_prefix(glob.find('/') + 1);
  if (glob.find('/') == std::string_view::npos)
    return {.text = std::string(glob), .target = Target::BaseName};
  return {.text = "*/" + std::string(glob), .target = Target::Path};
}

} // namespace tickwood
