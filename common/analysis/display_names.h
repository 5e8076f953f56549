#pragma once

#include "common/model/profile.h"

#include <span>
#include <string>
#include <vector>

namespace tickwood {

enum class NameStyle : std::uint8_t { Short, Full, Mangled };

inline constexpr std::size_t unlimitedName = std::size_t{1} << 30;

/// A short name for each of `wanted`, which differs from the others' and from those of `rivals`.
/// Template arguments, parameters or the file come back only where they tell two apart.
/// Names longer than `limit` lose their outer scopes. Each can be pasted into a filter.
std::vector<std::string> displayNames(const FunctionTable &functions,
                                      std::span<const FunctionIndex> wanted,
                                      std::span<const FunctionIndex> rivals, std::size_t limit,
                                      NameStyle style = NameStyle::Short);

/// By FunctionIndex, for those that are on some path of `tree`.
std::vector<std::string> namesInTree(const FunctionTable &functions, const CallTree &tree,
                                     NameStyle style, std::size_t limit = unlimitedName);

} // namespace tickwood
