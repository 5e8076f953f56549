#include "common/filter/scopes.h"

#include "common/text/name_forms.h"
#include "common/text/text.h"

namespace tickwood {
namespace {

struct ScopedName {
  std::string_view scope;
  std::string_view last;

  static ScopedName split(std::string_view name) {
    const std::size_t colons = name.rfind("::");
    if (colons == notFound)
      return {.last = name};
    return {.scope = name.substr(0, colons), .last = name.substr(colons + 2)};
  }
};

/// Tells `Mesh::Mesh` from a function that is named after its namespace.
bool isMangledAsConstructor(std::string_view symbol) {
  for (const std::string_view variant : {"C1", "C2", "CI"})
    if (symbol.find(variant) != notFound)
      return true;
  return false;
}

} // namespace

std::string defaultClass(std::string_view name) {
  if (name.starts_with("MPI_"))
    return "MPI";
  const std::string tidy = shortName(TaggedName::split(name).name);
  // A lambda belongs where its function does, and a conversion's type can have a scope of its own.
  std::string_view function = std::string_view(tidy).substr(0, tidy.find("::{lambda"));
  if (const std::size_t conversion = function.find("::operator "); conversion != notFound)
    function = function.substr(0, conversion + 2);
  return std::string(ScopedName::split(function).scope);
}

LifetimeFunction LifetimeFunction::of(std::string_view name, std::string_view symbol) {
  const std::string tidy = shortName(name);
  const auto [type, function] = ScopedName::split(tidy);
  const bool destroys = function.starts_with('~');
  if (type.empty() || function.substr(destroys ? 1 : 0) != ScopedName::split(type).last ||
      (!destroys && !isMangledAsConstructor(symbol)))
    return {};
  // A constructor's own template arguments can name the type again, as can the type's.
  const std::string exact = shortName(name, TemplateArguments::Keep);
  const std::string separator = "::" + std::string(function);
  std::size_t end = exact.find(separator);
  while (end != notFound && shortName(std::string_view(exact).substr(0, end)) != type)
    end = exact.find(separator, end + 1);
  return {.type = std::string(type), .exactType = exact.substr(0, end), .destroys = destroys};
}

} // namespace tickwood
