#pragma once

#include "common/profile.h"

#include <span>
#include <string>
#include <vector>

namespace tickwood {

/// A short name for each of `wanted`, which differs from the others' and from those of `rivals`.
/// Template arguments, parameters or the file come back only where they tell two apart.
/// Names much longer than `limit` lose their middle. Each can be pasted into a filter.
std::vector<std::string> displayNames(const FunctionTable &functions,
                                      std::span<const FunctionIndex> wanted,
                                      std::span<const FunctionIndex> rivals, std::size_t limit);

} // namespace tickwood
