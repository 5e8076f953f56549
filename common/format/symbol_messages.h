#pragma once

#include "common/model/symbols.h"
#include "common/text/error.h"

// What the program that reads debug information takes on its input and gives on its output.
// Decoding throws Error.

namespace tickwood {

/// In libexec.
inline constexpr std::string_view symbolReaderName = "tickwood-symbols";

std::string encodeSymbolQuery(const SymbolQuery &query);
SymbolQuery decodeSymbolQuery(std::string_view bytes);
std::string encodeSymbolAnswers(const SymbolAnswers &answers);
SymbolAnswers decodeSymbolAnswers(std::string_view bytes);

} // namespace tickwood
