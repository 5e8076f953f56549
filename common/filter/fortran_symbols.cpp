#include "common/filter/fortran_symbols.h"

#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

constexpr std::string_view usualNumber = ".0";

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != notFound; }

} // namespace

// Flang's symbols start with `_Q`, or are the name and an underscore.
bool isFortran(const FilterSubject &subject) {
  return subject.symbol.starts_with("_Q") ||
         (subject.symbol.ends_with('_') && subject.symbol.size() == subject.name.size() + 1);
}

std::vector<std::string> fortranSymbols(const FilterSubject &subject) {
  if (!isFortran(subject))
    return {};
  if (subject.symbol == "_QQmain")
    return {"MAIN__"};
  const std::size_t colons = subject.name.rfind("::");
  if (colons == notFound)
    return {std::string(subject.symbol)};
  const std::string_view scope = subject.name.substr(0, colons);
  const std::string_view procedure = subject.name.substr(colons + 2);
  // In Flang's symbol, names are in lower case and F starts that of a host.
  if (mentions(subject.symbol, "F"))
    return {fmt::format("{}{}", procedure, usualNumber)};
  return {fmt::format("__{}_MOD_{}", scope, procedure), fmt::format("{}_mp_{}_", scope, procedure)};
}

bool isWrittenFor(std::string_view glob, std::string_view symbol) {
  if (symbol.starts_with("__"))
    return glob.starts_with("__") || mentions(glob, "_MOD");
  if (symbol.ends_with(usualNumber))
    return mentions(glob, ".");
  return mentions(symbol, "_mp_") ? mentions(glob, "_mp_")
                                  : glob.ends_with('_') || glob.ends_with("_*");
}

std::string withUsualNumber(std::string_view pattern) {
  const std::size_t dot = pattern.rfind('.');
  if (dot == notFound || pattern.ends_with('.') ||
      !std::ranges::all_of(pattern.substr(dot + 1), isDigit))
    return {};
  return fmt::format("{}{}", pattern.substr(0, dot), usualNumber);
}

} // namespace tickwood
