#pragma once

#include "common/model/symbols.h"
#include "tools/symbols/elf_file.h"

namespace tickwood {

/// Fills in what the line tables and the plugin's maps say about these addresses of `file`, which
/// are in order. Throws Error if the maps are damaged.
void addSourcePlaces(const ElfFile &file, std::span<SymbolAnswer> answers);

/// As users know the function: demangled, and without its parameters.
std::string readableSymbol(std::string_view symbol);

} // namespace tickwood
