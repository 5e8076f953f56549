#include "common/filter/signatures.h"

#include "common/filter/glob.h"
#include "common/text/name_forms.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>
#include <vector>

namespace tickwood {
namespace {

bool isBuiltIn(std::string_view word) {
  constexpr std::array<std::string_view, 10> types{"void", "bool",  "char",   "short",  "int",
                                                   "long", "float", "double", "signed", "unsigned"};
  return std::ranges::find(types, word) != types.end();
}

/// Where the parameters open, past `operator()` and `(anonymous namespace)`.
std::size_t findParameters(std::string_view glob) {
  std::size_t at = glob.find('(');
  while (at != notFound &&
         (glob.substr(0, at).ends_with("operator") || glob.substr(at).starts_with("(anonymous ")))
    at = glob.find('(', at + 1);
  return std::min(at, glob.size());
}

/// A wildcard often stands for the space after the return type: `double*Atom::mass`.
std::string_view withoutReturnType(std::string_view front, bool hasParameters) {
  const std::string_view plain = front.substr(0, std::min(front.find("operator"), front.size()));
  const std::string_view first{plain.begin(), std::ranges::find_if_not(plain, isWordCharacter)};
  const bool starSeparates =
      (hasParameters || isBuiltIn(first)) && !first.empty() && plain.find(' ') == notFound;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at + 1 < front.size() && at < plain.size(); ++at) {
    const char c = plain[at];
    if (isWordCharacter(c))
      continue;
    depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    const bool endsStar = plain.substr(0, at + 1).ends_with("[*]") ||
                          (c == '*' && starSeparates && !plain.substr(0, at).ends_with("::"));
    if (depth == 0 && (c == ' ' || c == '&' || endsStar))
      start = at + 1;
  }
  return front.substr(start);
}

/// The words and signs of a parameter list, less those that compilers place or spell differently.
std::vector<std::string> tokensOf(std::string_view parameters) {
  const std::string list = shortName(parameters.substr(0, parameters.rfind(')')));
  std::vector<std::string> tokens;
  for (std::string_view rest = list; !rest.empty();) {
    std::string_view token{rest.begin(), std::ranges::find_if_not(rest, isWordCharacter)};
    if (token.empty())
      token = rest.substr(0, rest.starts_with("[*]") ? 3 : 1);
    rest.remove_prefix(token.size());
    const bool isRedundantInt =
        token == "int" && !tokens.empty() && isBuiltIn(tokens.back()); // As in `long int`.
    const bool isLoneVoid = token == "void" && tokens.size() == 1 && rest.empty();
    if (rest.starts_with("::"))
      rest.remove_prefix(2);
    else if (token != " " && token != "const" && token != "struct" && !isRedundantInt &&
             !isLoneVoid)
      tokens.emplace_back(token == "basic_string" ? "string" : token);
  }
  return tokens;
}

/// The names of types in `tokens` that `others` lacks.
auto strangers(const std::vector<std::string> &others) {
  return [&others](const std::string &token) {
    return isWordCharacter(token.front()) && !isBuiltIn(token) &&
           std::ranges::count(others, token) == 0;
  };
}

std::string joined(const std::vector<std::string> &tokens) {
  std::string text;
  for (const std::string &token : tokens)
    text += token;
  return text;
}

} // namespace

SignatureGlob SignatureGlob::split(std::string_view glob) {
  const std::size_t open = findParameters(glob);
  std::string name(withoutReturnType(glob.substr(0, open), open < glob.size()));
  // GCC writes `Box<T>::size() [with T = int]`.
  if (glob.ends_with(']') && glob.find("with ", open) != notFound)
    name = shortName(name);
  return {.name = std::move(name),
          .parameters = glob.substr(open),
          .isCertain = glob.find('*') > open && glob.find(')') + 1 == glob.size()};
}

bool parametersAgree(std::string_view parameters, std::string_view name,
                     std::string_view signature) {
  const std::string actualList = shortParameters(name, signature, TemplateArguments::Drop);
  if (parameters.empty() || actualList.empty())
    return true;
  std::vector<std::string> wanted = tokensOf(parameters);
  const std::vector<std::string> actual = tokensOf(actualList);
  // A name that the function lacks may be a typedef of a built-in type.
  if (std::ranges::count(wanted, ",") == std::ranges::count(actual, ",") && actual.size() > 1 &&
      std::ranges::none_of(actual, strangers(wanted)))
    std::ranges::replace_if(wanted, strangers(actual), "*");
  return matchGlob(joined(wanted), joined(actual));
}

} // namespace tickwood
