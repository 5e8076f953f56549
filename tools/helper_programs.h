#pragma once

#include <array>
#include <string_view>

namespace tickwood {

/// A subcommand that is a program in libexec/, so that `tickwood` never loads its libraries.
struct HelperProgram {
  std::string_view command;
  std::string_view description;
};

inline constexpr std::array<HelperProgram, 2> helperPrograms{{
    {"trace", "Convert the timeline of a traced run"},
    {"scan", "List a project's functions, and the rule that selects each"},
}};

/// Becomes the program, or throws Error. A null pointer ends `arguments`.
[[noreturn]] void runHelperProgram(const HelperProgram &helper, char **arguments);

} // namespace tickwood
