#pragma once

// What a function's name says about where it belongs.

#include <string>
#include <string_view>

namespace tickwood {

/// The class of a function that no `class` rule matches: its namespace, C++ class or Fortran
/// module, without template arguments. It is `MPI` for MPI's functions, and empty for other
/// global ones.
std::string defaultClass(std::string_view name);

/// A constructor or a destructor.
struct LifetimeFunction {
  std::string type;      ///< Empty if the function is neither.
  std::string exactType; ///< With its template arguments.
  bool destroys = false;

  static LifetimeFunction of(std::string_view name, std::string_view symbol);
};

} // namespace tickwood
