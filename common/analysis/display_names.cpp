#include "common/analysis/display_names.h"

#include "common/analysis/queries.h"
#include "common/model/kernels.h"
#include "common/text/name_forms.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

namespace tickwood {
namespace {

/// Each namesake is spelt in every form, so past this many, only the wanted ones count.
constexpr std::size_t maxNamesakes = 1000;
constexpr std::size_t maxArguments = 12;
/// A name this long may overrun its line, if the other choice is a tag that tells a reader nothing.
constexpr std::size_t maxOverrunLength = 90;

enum class Tag : std::uint8_t { None, File, Directory, Digest, Path, Line };

struct Form {
  TemplateArguments arguments = TemplateArguments::Drop;
  /// Counts through the name's lists of template arguments. The others are left out.
  std::optional<std::size_t> onlyArgument;
  bool parameters = false;
  Tag tag = Tag::None;
  bool mayOverrun = false;
};

/// For namesakes, in the order in which they are tried.
std::vector<Form> longerForms() {
  constexpr auto keep = TemplateArguments::Keep;
  std::vector<Form> forms{{.arguments = keep}, {.parameters = true}};
  const auto addSingleArguments = [&](bool mayOverrun) {
    for (std::size_t argument = 0; argument < maxArguments; ++argument)
      forms.push_back({.arguments = keep, .onlyArgument = argument, .mayOverrun = mayOverrun});
  };
  addSingleArguments(/*mayOverrun=*/false);
  forms.insert(forms.end(), {{.tag = Tag::File},
                             {.arguments = keep, .parameters = true},
                             {.tag = Tag::Directory},
                             {.arguments = keep, .parameters = true, .tag = Tag::Directory}});
  addSingleArguments(/*mayOverrun=*/true);
  forms.insert(forms.end(), {{.tag = Tag::Digest},
                             {.tag = Tag::Path},
                             {.arguments = keep, .parameters = true, .tag = Tag::Path},
                             {.tag = Tag::Line},
                             {.arguments = keep, .tag = Tag::Line, .mayOverrun = true}});
  return forms;
}

std::string tagOf(const Function &function, Tag tag) {
  const std::string_view file = function.file;
  switch (tag) {
  case Tag::None:
    break;
  case Tag::File:
    return printable(baseName(file));
  case Tag::Directory:
    return printable(file.substr(file.substr(0, file.rfind('/')).rfind('/') + 1));
  case Tag::Digest:
    return symbolDigest(function.symbol);
  case Tag::Path:
    return printable(file);
  case Tag::Line:
    return printable(baseName(file)) + ':' + std::to_string(function.line);
  }
  return {};
}

/// Calls `visit(position, depth in template arguments)` for each character of `name`. A bracket is
/// at the depth of what is outside it.
void visitDepths(std::string_view name, auto visit) {
  int depth = 0;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (const char c = name[at]; c != '<' && c != '>' && c != '(' && c != ')') {
      visit(at, depth);
      continue;
    }
    const std::string_view before = name.substr(0, at);
    const bool isOperator = before.ends_with("operator") || before.ends_with("operator-") ||
                            (before.ends_with("operator<") && name[at] == '<') ||
                            before.ends_with("operator>") || before.ends_with("operator<=");
    depth -= static_cast<int>(!isOperator && depth > 0 && (name[at] == '>' || name[at] == ')'));
    visit(at, depth);
    depth += static_cast<int>((!isOperator && name[at] == '<') || name[at] == '(');
  }
}

/// `name` with one of its template arguments, itself without any: `write<..., Box<...>, ...>`.
/// Empty if it has too few.
std::string withOneArgument(std::string_view name, std::size_t wanted) {
  std::string result;
  std::size_t argument = 0;
  int lastDepth = 0;
  visitDepths(name, [&](std::size_t at, int depth) {
    const bool separates = depth == 1 && name[at] == ',';
    argument += static_cast<std::size_t>(separates || (depth == 0 && lastDepth > 0));
    lastDepth = depth;
    const bool isBesideWanted = separates && argument == wanted + 1;
    if (isBesideWanted)
      result += ", ";
    if (depth == 0 || (depth == 1 && argument == wanted && !isBesideWanted))
      result += name[at];
    else if (!result.ends_with(ellipsis))
      result += ellipsis;
  });
  return argument > wanted ? result : "";
}

/// Leaves out scopes until `text` fits `limit`, the outermost last: `lib::...::Lexer::scan`. The
/// function's own name and its class stay. What follows `nameLength` is parameters.
std::string withFewerScopes(std::string text, std::size_t nameLength, std::size_t limit) {
  if (text.size() <= limit)
    return text;
  std::vector<std::size_t> separators;
  visitDepths(std::string_view(text).substr(0, nameLength), [&](std::size_t at, int depth) {
    if (depth == 0 && text[at] == ':' && text[at + 1] == ':')
      separators.push_back(at);
  });
  if (separators.size() < 2)
    return text;
  // These say less than the library's name does.
  if (const std::string_view scope(text.data(), separators.back());
      !scope.ends_with("::detail") && !scope.ends_with("::internal"))
    separators.pop_back();
  const std::size_t start = separators.front() + 2;
  for (const std::size_t end : std::span(separators).subspan(1))
    if (text.size() - (end - start) + ellipsis.size() <= limit)
      return text.replace(start, end - start, ellipsis);
  return separators.back() > ellipsis.size() ? text.replace(0, separators.back(), ellipsis) : text;
}

/// A small overrun is better than a cut through a word.
std::size_t tolerated(std::size_t limit) { return limit + (limit / 2); }

/// Spells one function in any form.
class Speller {
public:
  Speller(const Function &function, std::size_t limit) : function(function), limit(limit) {}

  [[nodiscard]] std::string plain() const {
    // The place of a launch is what tells it from its neighbours, so it is never cut.
    if (const std::size_t place = function.name.rfind(" [");
        isLaunch(function) && place != notFound)
      return Speller({.name = function.name.substr(0, place)}, limit).plain() +
             printable(function.name.substr(place));
    std::string name = tidyName(TemplateArguments::Drop);
    const std::size_t length = name.size();
    name = withFewerScopes(std::move(name), length, limit);
    if (const std::size_t own = name.rfind("::"); name.size() > tolerated(limit) && own != notFound)
      name.replace(0, own, ellipsis);
    return name.size() > tolerated(limit) ? elide(std::move(name), limit) : name;
  }

  /// Empty if the form does not apply, or is too long.
  std::string in(const Form &form) {
    const bool keepsArguments = form.arguments == TemplateArguments::Keep;
    const std::string tag = tagOf(function, form.tag);
    if (!keepsArguments && !form.parameters)
      return TaggedName{plain(), tag}.joined();
    if (keepsArguments && withArguments.empty())
      withArguments = tidyName(TemplateArguments::Keep);
    std::string name = keepsArguments ? withArguments : tidyName(TemplateArguments::Drop);
    if (form.onlyArgument)
      name = withOneArgument(name, *form.onlyArgument);
    const std::size_t length = name.size();
    if (form.parameters)
      name += shortParameters(function.name, function.signature, form.arguments);
    name = withFewerScopes(std::move(name), length, limit);
    const std::size_t longest = std::max(tolerated(limit), form.mayOverrun ? maxOverrunLength : 0);
    return name.empty() || name.size() > longest ? "" : TaggedName{name, tag}.joined();
  }

private:
  /// The name of a region, stage or label is the user's own text, and not C++.
  [[nodiscard]] std::string tidyName(TemplateArguments arguments) const {
    return function.kind == FunctionKind::Region || function.kind == FunctionKind::Stage ||
                   isKernelLabel(function)
               ? printable(function.name)
               : shortName(function.name, arguments);
  }

  const Function &function;
  std::size_t limit;
  std::string withArguments;
};

using Names = std::unordered_map<FunctionIndex, std::string>;

/// Names the functions of `group` that have an entry in `names`. All share the name `plain`.
void nameNamesakes(const FunctionTable &functions, std::span<const FunctionIndex> group,
                   const std::string &plain, std::size_t limit, Names &names) {
  std::vector<Speller> spellers;
  std::vector<std::size_t> unnamed; // Places in the group.
  for (const FunctionIndex function : group) {
    if (names.contains(function))
      unnamed.push_back(spellers.size());
    spellers.emplace_back(functions[function], limit);
  }
  std::unordered_set<std::string> taken{plain, ""};
  for (const Form &form : longerForms()) {
    if (unnamed.empty())
      return;
    // Those that have their name still count, since a form must pick out one function of the group.
    std::vector<std::string> spellings;
    std::unordered_map<std::string, unsigned> uses;
    for (Speller &speller : spellers)
      ++uses[spellings.emplace_back(speller.in(form))];
    std::erase_if(unnamed, [&](std::size_t place) {
      const std::string &name = names[group[place]] = spellings[place];
      return uses[name] == 1 && taken.insert(name).second;
    });
  }
  for (unsigned copy = 0; const std::size_t place : unnamed)
    names[group[place]] = TaggedName{plain, std::string(copyTag) + std::to_string(++copy)}.joined();
}

} // namespace

std::vector<std::string> displayNames(const FunctionTable &functions,
                                      std::span<const FunctionIndex> wanted,
                                      std::span<const FunctionIndex> rivals, std::size_t limit,
                                      NameStyle style) {
  std::vector<std::string> result;
  result.reserve(wanted.size());
  if (style != NameStyle::Short) {
    for (const FunctionIndex index : wanted) {
      const Function &function = functions[index];
      const std::string &name = style == NameStyle::Full ? function.signature : function.symbol;
      result.push_back(printable(name.empty() ? function.name : name));
    }
    return result;
  }

  Names names;
  std::unordered_map<std::string, std::vector<FunctionIndex>> groups;
  for (const FunctionIndex function : wanted)
    if (const auto [entry, isNew] = names.try_emplace(function); isNew) {
      entry->second = Speller(functions[function], limit).plain();
      groups[entry->second].push_back(function);
    }
  for (const FunctionIndex function : rivals)
    if (const auto group = groups.find(Speller(functions[function], limit).plain());
        group != groups.end() && group->second.size() < maxNamesakes && !names.contains(function))
      group->second.push_back(function);
  for (const auto &[plain, group] : groups)
    if (group.size() > 1)
      nameNamesakes(functions, group, plain, limit, names);

  for (const FunctionIndex function : wanted)
    result.push_back(names[function]);
  return result;
}

std::vector<std::string> namesInTree(const FunctionTable &functions, const CallTree &tree,
                                     NameStyle style, std::size_t limit) {
  const std::vector<FunctionIndex> called = calledFunctions(functions, tree);
  std::vector<std::string> chosen = displayNames(functions, called, {}, limit, style);
  std::vector<std::string> names(functions.size());
  for (std::size_t index = 0; index < called.size(); ++index)
    names[called[index]] = std::move(chosen[index]);
  return names;
}

} // namespace tickwood
