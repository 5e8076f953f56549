#pragma once

// The ways in which reports spell a function. Filters accept every one of them.

#include <string>
#include <string_view>

namespace tickwood {

enum class TemplateArguments : bool { Drop, Keep };

/// A demangled name without ABI tags, anonymous and inline namespaces, or the parameters and return
/// type of an enclosing function. A lambda reads `outer::{lambda1}`. The result is printable.
std::string shortName(std::string_view name, TemplateArguments arguments = TemplateArguments::Drop);

/// Likewise for what `demangledName` gives, where a template starts with its return type.
std::string shortSymbolName(std::string_view name);

/// What follows `name` in `signature`, tidied likewise: `(int, Mesh&) const`. Empty in C.
/// Types lose their scopes along with their template arguments.
std::string shortParameters(std::string_view name, std::string_view signature,
                            TemplateArguments arguments);

/// A few hexadecimal digits that tell apart functions which read the same.
std::string symbolDigest(std::string_view symbol);

/// Starts the tag of functions that not even symbol, file and line tell apart: `f [copy 2]`.
inline constexpr std::string_view copyTag = "copy ";

/// A name and what tells it from its namesakes, a file or a digest: `helper [mesh.c]`.
struct TaggedName {
  std::string_view name;
  std::string_view tag;

  static TaggedName split(std::string_view text);
  [[nodiscard]] std::string joined() const;
};

} // namespace tickwood
