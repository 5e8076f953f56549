#pragma once

// Other tools write signatures as the source does: with return types, typedefs and their own
// spacing. Symbols hold none of that, so name and parameters are compared apart.

#include <string>
#include <string_view>

namespace tickwood {

struct SignatureGlob {
  std::string name;
  std::string_view parameters; ///< From the opening parenthesis; empty if there is none.
  bool isCertain = false;      ///< No wildcard or enclosing function allows another reading.

  static SignatureGlob split(std::string_view glob);
};

/// Whether the `parameters` of a SignatureGlob can be those of this function. They can in C and
/// Fortran, which have no overloads.
bool parametersAgree(std::string_view parameters, std::string_view name,
                     std::string_view signature);

} // namespace tickwood
