#pragma once

// The parsers of filter files. Each throws Error, as `path:line: cause`.

#include "common/filter/rule.h"

#include <string_view>

namespace tickwood {

/// Chooses the parser by the first line that is not a comment.
ParsedFilter parseFilter(std::string_view text, std::string_view path);

/// Tickwood's own language, which docs/filters.md describes.
ParsedFilter parseNativeFilter(std::string_view text, std::string_view path);
ParsedFilter parseScorePFilter(std::string_view text, std::string_view path);
ParsedFilter parseTauFilter(std::string_view text, std::string_view path);
ParsedFilter parseXRayFilter(std::string_view text, std::string_view path);

/// The line that gives `rule`.
std::string spellRule(const Rule &rule);

/// The pattern for another tool's `glob` over paths, which may be spelled as on a command line.
Pattern pathPattern(std::string_view glob);

} // namespace tickwood
