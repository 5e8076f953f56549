#pragma once

#include <string_view>

namespace tickwood {

/// What a filter is told about a function.
struct FilterSubject {
  std::string_view name;       ///< Qualified, without parameters.
  std::string_view signature;  ///< Demangled in full.
  std::string_view symbol;     ///< Mangled.
  std::string_view file;       ///< The absolute path of its definition; empty if that is unknown.
  std::string_view unit;       ///< The file being compiled, as the command line spells it.
  bool isSystem = false;       ///< From the standard library or a system header.
  std::string_view eventClass; ///< What an earlier filter declared, if anything.
};

} // namespace tickwood
