#pragma once

#include "common/filter/rule.h"

#include <string_view>

namespace tickwood {

/// Parses Tickwood's own language, which docs/filters.md describes.
/// Throws Error, as `path:line: cause`.
ParsedFilter parseNativeFilter(std::string_view text, std::string_view path);

/// The line that gives `rule`.
std::string spellRule(const Rule &rule);

} // namespace tickwood
