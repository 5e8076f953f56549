#include "common/text/name_forms.h"

#include "common/text/hash.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace tickwood {
namespace {

using namespace std::string_view_literals;

/// Rewrites the output of LLVM's demangler in one pass. Any other text passes through.
class Tidier {
public:
  Tidier(std::string_view text, TemplateArguments arguments) : rest(text), arguments(arguments) {
    tidy.reserve(std::min<std::size_t>(text.size(), 128));
  }

  std::string run(bool dropsReturnType = false) && {
    while (!rest.empty())
      step();
    return printable(tidy.erase(0, dropsReturnType ? items.front().lastWord : 0));
  }

private:
  /// A name, or an argument or parameter within one, that is being written.
  struct Item {
    std::size_t start = 0;
    std::size_t lastWord = 0; ///< What comes before may be a return type.
    bool isOperator = false;  ///< Its name may hold spaces.
    // Of its latest parameter list.
    std::size_t functionName = 0;
    std::size_t parameters = notFound;
  };

  void step() {
    if (isWordCharacter(rest.front())) {
      if (skip("__cxx11::") || skip("__1::"))
        return;
      const std::string_view word = takeWord();
      items.back().isOperator |= word == "operator";
      tidy += word;
    } else if (skip("::")) {
      reduceEnclosingFunction();
      tidy += "::";
    } else if (skip("[abi:")) {
      skipPast(']');
    } else if (skip("'lambda")) {
      // They are numbered: 'lambda', 'lambda0', 'lambda1'.
      writeLambda(rest.starts_with('\'') ? 1 : takeNumber() + 2);
    } else if (startsUnnamedLambda()) {
      skip("$_");
      writeLambda(takeNumber() + 1);
    } else if (arguments == TemplateArguments::Drop && opensArguments()) {
      skipBrackets();
    } else if (!skip("(anonymous namespace)::")) {
      copySign();
    }
  }

  void copySign() {
    const bool opens = opensArguments() || rest.starts_with('(');
    const char sign = take(1).front();
    Item &item = items.back();
    if (sign == '(' && !tidy.ends_with("operator")) {
      item.functionName = item.lastWord;
      item.parameters = tidy.size();
      item.isOperator = false;
    }
    tidy += sign;
    if (opens || (sign == ' ' && tidy.ends_with(", "))) {
      (opens ? items.emplace_back() : item) = {.start = tidy.size(), .lastWord = tidy.size()};
    } else if (sign == ' ' && !item.isOperator) {
      item.lastWord = tidy.size();
    } else if ((sign == ')' || sign == '>') && items.size() > 1) {
      items.pop_back();
    }
  }

  /// Turns `void outer(int) const`, just before a `::`, into `outer`.
  void reduceEnclosingFunction() {
    std::string_view scope = tidy;
    for (const std::string_view qualifier : {" &&"sv, " &"sv, " volatile"sv, " const"sv})
      if (scope.ends_with(qualifier))
        scope.remove_suffix(qualifier.size());
    Item &item = items.back();
    if (!scope.ends_with(')') || item.parameters == notFound)
      return;
    tidy.resize(item.parameters);
    tidy.erase(item.start, item.functionName - item.start);
    item = {.start = item.start, .lastWord = item.start};
  }

  /// Clang calls any unnamed type `$_0`. One with a member that no lambda has is a struct.
  [[nodiscard]] bool startsUnnamedLambda() const {
    if (!rest.starts_with("$_") || (!tidy.empty() && isWordCharacter(tidy.back())))
      return false;
    const std::string_view member = afterDigits(rest.substr(2));
    return member.size() + 2 < rest.size() &&
           (!member.starts_with("::") || member.starts_with("::operator") ||
            member.starts_with(thunk));
  }

  void writeLambda(std::uint64_t number) {
    skip("'");
    while (rest.starts_with('<') || rest.starts_with('('))
      skipBrackets();
    tidy += fmt::format("{{lambda{}{}}}", number, skip(thunk) ? " by pointer" : "");
    skip(callOperator);
  }

  /// As opposed to a comparison or a shift, which the demangler sets off with spaces.
  [[nodiscard]] bool opensArguments() const {
    return rest.starts_with('<') && !rest.starts_with("< ") && !rest.starts_with("<=") &&
           !rest.starts_with("<<");
  }

  /// Skips `<...>` or `(...)`. Within parentheses, `>` can be an operator.
  void skipBrackets() {
    int angles = 0;
    int parentheses = 0;
    do {
      const char c = rest.front();
      if (isWordCharacter(c)) {
        takeWord();
        continue;
      }
      if (c == '(' || c == ')')
        parentheses += c == '(' ? 1 : -1;
      else if (parentheses == 0)
        angles += static_cast<int>(opensArguments()) - static_cast<int>(c == '>');
      take(c == '-' && rest.starts_with("->") ? 2 : 1);
    } while (!rest.empty() && (angles > 0 || parentheses > 0));
  }

  /// An identifier, or `operator` with those symbols that would pass for brackets.
  std::string_view takeWord() {
    const std::size_t length = std::ranges::find_if_not(rest, isWordCharacter) - rest.begin();
    return take(length +
                (rest.substr(0, length) == "operator" ? symbolLength(rest.substr(length)) : 0));
  }

  static std::size_t symbolLength(std::string_view text) {
    if (text.starts_with("<<") && text.size() > 2 && isWordCharacter(text[2]))
      return 1; // operator< with template arguments
    for (const std::string_view symbol : std::array{"<=>"sv, "<<"sv, ">>"sv, "->"sv, "<"sv, ">"sv})
      if (text.starts_with(symbol))
        return symbol.size();
    return 0;
  }

  static std::string_view afterDigits(std::string_view text) {
    return {std::ranges::find_if_not(text, isDigit), text.end()};
  }

  std::uint64_t takeNumber() {
    std::uint64_t number = 0;
    take(std::from_chars(rest.data(), rest.data() + rest.size(), number).ptr - rest.data());
    return number;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest.substr(0, length);
    rest.remove_prefix(taken.size());
    return taken;
  }

  bool skip(std::string_view prefix) {
    return rest.starts_with(prefix) && !take(prefix.size()).empty();
  }

  void skipPast(char end) { take(std::min(rest.find(end), rest.size()) + 1); }

  static constexpr std::string_view callOperator = "::operator()";
  static constexpr std::string_view thunk = "::__invoke"; ///< What a pointer to a lambda calls.
  std::vector<Item> items{Item{}};                        ///< The innermost is last.
  std::string_view rest;
  TemplateArguments arguments;
  std::string tidy;
};

/// `(std::vector&)` becomes `(vector&)`; `int Mesh::*` stays.
std::string withoutScopes(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!text.substr(at).starts_with("::") || text.substr(at).starts_with("::*")) {
      result += text[at];
      continue;
    }
    while (!result.empty() && isWordCharacter(result.back()))
      result.pop_back();
    ++at;
  }
  return result;
}

} // namespace

std::string shortName(std::string_view name, TemplateArguments arguments) {
  std::string tidy = Tidier(name, arguments).run();
  return tidy.empty() ? printable(name) : tidy;
}

std::string shortSymbolName(std::string_view name) {
  return Tidier(name, TemplateArguments::Drop).run(/*dropsReturnType=*/name.ends_with('>'));
}

std::string shortParameters(std::string_view name, std::string_view signature,
                            TemplateArguments arguments) {
  const std::size_t start = findLinear(signature, std::string(name) + '(');
  if (start == std::string_view::npos)
    return {};
  const std::string tidy = Tidier(signature.substr(start + name.size()), arguments).run();
  return arguments == TemplateArguments::Drop ? withoutScopes(tidy) : tidy;
}

std::string symbolDigest(std::string_view symbol) {
  return fmt::format("{:06x}", stableHash(symbol) & 0xffffff);
}

TaggedName TaggedName::split(std::string_view text) {
  const std::size_t open = text.ends_with(']') ? text.rfind(" [") : std::string_view::npos;
  // `step [for_all at main.cpp:8]` is all name.
  if (open == std::string_view::npos || text.find(" at ", open) != std::string_view::npos)
    return {.name = text};
  return {.name = text.substr(0, open), .tag = text.substr(open + 2, text.size() - open - 3)};
}

std::string TaggedName::joined() const {
  return tag.empty() ? std::string(name) : fmt::format("{} [{}]", name, tag);
}

} // namespace tickwood
