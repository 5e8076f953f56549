#pragma once

// Score-P and TAU name a Fortran procedure by its symbol, and their users' filters were written for
// programs that other compilers built.

#include "common/filter/subject.h"

#include <string>
#include <vector>

namespace tickwood {

bool isFortran(const FilterSubject &subject);

/// The symbols that gfortran and Intel's compilers would give the procedure.
std::vector<std::string> fortranSymbols(const FilterSubject &subject);

/// Whether `glob` is written for such a symbol: `*mp*` is not meant to match `grid_mp_fill_`.
bool isWrittenFor(std::string_view glob, std::string_view symbol);

/// gfortran numbers internal procedures, as in `swap.6789`, and the numbers differ between builds.
/// Gives the pattern with the number that fortranSymbols uses, or nothing if it ends in none.
std::string withUsualNumber(std::string_view pattern);

} // namespace tickwood
