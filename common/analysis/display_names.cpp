#include "common/analysis/display_names.h"

#include "common/analysis/queries.h"
#include "common/text/name_forms.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>

namespace tickwood {
namespace {

/// Each namesake is spelt in every form, so past this many, only the wanted ones count.
constexpr std::size_t maxNamesakes = 1000;

enum class Tag : std::uint8_t { None, File, Directory, Digest, Path };

struct Form {
  TemplateArguments arguments = TemplateArguments::Drop;
  bool parameters = false;
  Tag tag = Tag::None;
  std::size_t stretch = 1; ///< Multiplies the limit on length.
};

/// For namesakes, in the order in which they are tried.
constexpr std::array<Form, 10> longerForms{{
    {.arguments = TemplateArguments::Keep},
    {.parameters = true},
    {.tag = Tag::File},
    {.arguments = TemplateArguments::Keep, .parameters = true},
    {.tag = Tag::Directory},
    {.arguments = TemplateArguments::Keep, .parameters = true, .tag = Tag::Directory},
    {.arguments = TemplateArguments::Keep, .parameters = true, .stretch = 2},
    {.tag = Tag::Digest},
    {.tag = Tag::Path},
    {.arguments = TemplateArguments::Keep, .parameters = true, .tag = Tag::Path},
}};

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
  }
  return {};
}

/// Cuts `text` to about `limit` by leaving out scopes, as the outermost and innermost say most:
/// `lib::...::Lexer::scan`. What follows `nameLength` is parameters.
std::string abbreviate(std::string text, std::size_t nameLength, std::size_t limit) {
  if (text.size() <= limit)
    return text;
  std::vector<std::size_t> separators;
  int depth = 0;
  for (std::size_t at = 0; at + 1 < nameLength; ++at) {
    depth += static_cast<int>(text[at] == '<') - static_cast<int>(text[at] == '>');
    if (depth == 0 && text[at] == ':' && text[at + 1] == ':')
      separators.push_back(at);
  }
  // A function's class stays, and a small overrun is better than a cut through a word.
  const std::size_t tolerated = limit + limit / 2;
  for (std::size_t next = 1; next + 1 < separators.size(); ++next) {
    const std::size_t start = separators.front() + 2;
    const std::size_t length = separators[next] - start;
    if (text.size() - length + ellipsis.size() <=
        (next + 2 == separators.size() ? tolerated : limit))
      return length > ellipsis.size() ? text.replace(start, length, ellipsis) : text;
  }
  return text.size() <= tolerated ? text : elide(std::move(text), limit);
}

std::string spell(const Function &function, const Form &form, std::size_t limit) {
  std::string name = shortName(function.name, form.arguments);
  const std::size_t nameLength = name.size();
  if (form.parameters)
    name += shortParameters(function.name, function.signature, form.arguments);
  return TaggedName{abbreviate(std::move(name), nameLength, limit * form.stretch),
                    tagOf(function, form.tag)}
      .joined();
}

using Names = std::unordered_map<FunctionIndex, std::string>;

/// Names the functions of `group` that have an entry in `names`. All share the name `plain`.
void nameNamesakes(const FunctionTable &functions, std::span<const FunctionIndex> group,
                   const std::string &plain, std::size_t limit, Names &names) {
  std::vector<FunctionIndex> unnamed;
  std::ranges::copy_if(group, std::back_inserter(unnamed),
                       [&](FunctionIndex function) { return names.contains(function); });
  for (const Form &form : longerForms) {
    if (unnamed.empty())
      return;
    std::unordered_map<std::string, unsigned> uses;
    for (const FunctionIndex function : unnamed) {
      names[function] = spell(functions[function], form, limit);
      uses[names[function]] = 0;
    }
    for (const FunctionIndex function : group)
      if (const auto use = uses.find(spell(functions[function], form, limit)); use != uses.end())
        ++use->second;
    std::erase_if(unnamed, [&](FunctionIndex function) {
      return names[function] != plain && uses[names[function]] == 1;
    });
  }
  for (unsigned copy = 0; const FunctionIndex function : unnamed)
    names[function] = TaggedName{plain, std::string(copyTag) + std::to_string(++copy)}.joined();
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
      entry->second = spell(functions[function], {}, limit);
      groups[entry->second].push_back(function);
    }
  for (const FunctionIndex function : rivals)
    if (const auto group = groups.find(spell(functions[function], {}, limit));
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
