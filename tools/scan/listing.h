#pragma once

// What `tickwood scan` prints, all of it to stdout.

#include "common/filter/filter.h"
#include "plugin/identity.h"

#include <span>

namespace tickwood {

/// Each function with the rule that decides on it, then the rules that match nothing. System
/// functions show only if they are selected.
void listFunctions(std::span<const Identity> functions, const Filter &filter);

/// Every rule that matches the functions of this name or pattern. Returns whether there are any.
bool explainName(std::span<const Identity> functions, const Filter &filter,
                 const std::string &name);

/// A filter to be edited, with a rule for each directory and class.
void printStarterFilter(std::span<const Identity> functions);

} // namespace tickwood
