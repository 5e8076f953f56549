#include "common/filter/matcher.h"

#include "common/filter/fortran_symbols.h"
#include "common/filter/glob.h"
#include "common/filter/scopes.h"
#include "common/filter/signatures.h"
#include "common/text/name_forms.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>

namespace tickwood {
namespace {

using Entries = std::vector<PatternIndex::Entry>;

/// Where a report left out a part of `name`; `f(int, ...)` is whole.
std::size_t findGap(std::string_view name) {
  std::size_t at = name.find(ellipsis);
  while (at != notFound && name.substr(at + ellipsis.size()).starts_with(')'))
    at = name.find(ellipsis, at + 1);
  return at;
}

std::string gapsAsWildcards(std::string_view name) {
  std::string glob;
  for (std::size_t gap = findGap(name); gap != notFound; gap = findGap(name)) {
    glob += escapeGlob(name.substr(0, gap)) + '*';
    name.remove_prefix(gap + ellipsis.size());
  }
  return glob + escapeGlob(name);
}

/// `operator*` and `f(char*)` are names as well as globs, so a pattern is filed as both.
void addNamePattern(Entries &entries, const Pattern &pattern, std::uint32_t rule) {
  const std::string_view name = TaggedName::split(pattern.text).name;
  const bool isGlob = !pattern.isLiteral && std::ranges::any_of(name, isGlobSyntax);
  // Of names, only an operator's ends in a star.
  if (!isGlob || !name.ends_with('*') || name.find("operator") != notFound)
    entries.push_back({.pattern = std::string(name), .rule = rule, .isExact = true});
  if (findGap(name) != notFound)
    entries.push_back(
        {.pattern = gapsAsWildcards(name), .rule = rule, .isGlob = true, .isExact = true});
  if (isGlob)
    entries.push_back({.pattern = std::string(name), .rule = rule, .isGlob = true});
}

/// A pattern that matches a directory matches everything below it.
void addFilePattern(Entries &entries, const Pattern &pattern, std::uint32_t rule,
                    std::string_view directory) {
  std::string glob = pattern.isLiteral ? escapeGlob(pattern.text) : pattern.text;
  if (glob.starts_with('/') || glob.starts_with("../") || glob == "." || glob == "./")
    glob = absolutePath(glob, escapeGlob(directory));
  else
    glob = absolutePath(glob, "/").substr(1);
  if (!glob.ends_with('*'))
    entries.push_back({.pattern = glob + "/*", .rule = rule, .isGlob = true});
  entries.push_back({.pattern = std::move(glob), .rule = rule, .isGlob = true});
}

void addGlob(Entries &entries, std::string glob, std::uint32_t rule) {
  const bool isGlob = std::ranges::any_of(glob, isGlobSyntax);
  entries.push_back(
      {.pattern = std::move(glob), .rule = rule, .isGlob = isGlob, .isExact = !isGlob});
}

/// A pattern of another tool's.
void addForeignPattern(Entries &entries, const Pattern &pattern, std::uint32_t rule) {
  if (pattern.hasBraces) {
    for (std::string &glob : expandBraces(pattern.text))
      addGlob(entries, std::move(glob), rule);
    return;
  }
  if (std::string glob = withUsualNumber(pattern.text); !glob.empty() && !pattern.isAboutFiles())
    addGlob(entries, std::move(glob), rule);
  if (pattern.target == Target::Signature)
    if (SignatureGlob parts = SignatureGlob::split(pattern.text); parts.name != pattern.text) {
      addGlob(entries, std::move(parts.name), rule);
      entries.back().isPartOfSignature = true;
      if (parts.isCertain)
        return;
    }
  addGlob(entries, pattern.text, rule);
}

/// `*Mesh*` is no request for the members of std::vector<Mesh>.
bool asksByName(std::string_view pattern, bool isShortName) {
  return (isShortName || !pattern.starts_with('*')) && std::ranges::any_of(pattern, isAlphanumeric);
}

/// `*.h` is no request for system headers.
bool asksByFile(std::string_view pattern) {
  return std::ranges::any_of(pattern.substr(0, pattern.rfind('.')), isAlphanumeric);
}

std::string pathOf(const FilterSubject &subject) {
  return absolutePath(subject.file.empty() ? subject.unit : subject.file);
}

/// A filter is not told lines, so `mesh.h:12` stands for all the namesakes in that file.
bool hasTag(const FilterSubject &subject, std::string_view tag) {
  if (const std::size_t colon = tag.rfind(':');
      colon != notFound && std::ranges::all_of(tag.substr(colon + 1), isDigit))
    tag = tag.substr(0, colon);
  return tag.empty() || tag.starts_with(copyTag) || tag == symbolDigest(subject.symbol) ||
         printable(pathOf(subject)).ends_with(absolutePath(tag, "/"));
}

/// A template's signature starts with its return type, which `std::*` is not meant to match.
bool suitsSignatures(std::string_view pattern) {
  return pattern.starts_with('*') || pattern.find_first_of("( ") != notFound;
}

PatternIndex::Case caseOf(const FilterSubject &subject) {
  return isFortran(subject) ? PatternIndex::Case::Ignored : PatternIndex::Case::Matters;
}

/// Every spelling of the function, the shortest first.
std::vector<std::string> spellingsOf(const FilterSubject &subject) {
  std::vector<std::string> spellings;
  const auto add = [&](std::string_view text) {
    if (spellings.empty() || (!text.empty() && std::ranges::count(spellings, text) == 0))
      spellings.emplace_back(text);
  };
  for (const TemplateArguments arguments : {TemplateArguments::Drop, TemplateArguments::Keep}) {
    const std::string name = shortName(subject.name, arguments);
    add(name);
    add(name + shortParameters(subject.name, subject.signature, arguments));
  }
  add(subject.name);
  add(subject.symbol);
  add(printable(subject.name));
  return spellings;
}

} // namespace

RuleMatcher::RuleMatcher(std::span<const Rule> rules, std::string_view directory)
    : rules(rules), directory(directory) {
  std::array<Entries, std::tuple_size_v<decltype(indexes)>> entries;
  if (!rules.empty())
    entries[static_cast<std::size_t>(rules.back().pattern.target)].reserve(2 * rules.size());
  for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
    const Pattern &pattern = rules[rule].pattern;
    Entries &ofTarget = entries[static_cast<std::size_t>(pattern.target)];
    if (pattern.target == Target::File)
      addFilePattern(ofTarget, pattern, rule, directory);
    else if (pattern.target >= Target::Signature)
      addForeignPattern(ofTarget, pattern, rule);
    else
      addNamePattern(ofTarget, pattern, rule);
  }
  for (std::size_t target = 0; target < entries.size(); ++target)
    indexes[target] = PatternIndex(std::move(entries[target]));
}

std::vector<RuleMatch> RuleMatcher::matches(const FilterSubject &subject) const {
  std::vector<RuleMatch> found;
  if (!indexOf(Target::Name).empty())
    matchNames(subject, found);
  if (!indexOf(Target::File).empty())
    matchFile(subject, found);
  if (!indexOf(Target::Type).empty())
    matchType(subject, found);
  if (!indexOf(Target::Signature).empty())
    matchSignature(subject, found);
  if (!indexOf(Target::Symbol).empty())
    matchText(Target::Symbol, subject.symbol, found);
  matchFortranSymbols(subject, found);
  if (!indexOf(Target::Path).empty())
    matchText(Target::Path, pathOf(subject), found);
  if (!indexOf(Target::BaseName).empty())
    matchText(Target::BaseName, baseName(pathOf(subject)), found);
  if (!indexOf(Target::Class).empty())
    matchClass(subject, found);
  std::ranges::sort(found, {}, &RuleMatch::rule);
  return found;
}

void RuleMatcher::matchSignature(const FilterSubject &subject,
                                 std::vector<RuleMatch> &found) const {
  std::vector<std::string> spellings = spellingsOf(subject);
  if (subject.symbol != subject.name)
    std::erase(spellings, subject.symbol);
  spellings.emplace_back(subject.signature);
  for (const std::string &spelling : spellings)
    for (const auto *entry : indexOf(Target::Signature).matches(spelling, caseOf(subject))) {
      if (&spelling == &spellings.back() && !suitsSignatures(entry->pattern))
        continue;
      if (!entry->isPartOfSignature ||
          parametersAgree(SignatureGlob::split(rules[entry->rule].pattern.text).parameters,
                          subject.name, subject.signature))
        found.push_back(
            {.rule = entry->rule,
             .isExact = entry->isExact,
             .asksForSystem = asksByName(entry->pattern, &spelling == spellings.data())});
    }
}

void RuleMatcher::matchText(Target target, std::string_view text,
                            std::vector<RuleMatch> &found) const {
  const bool isSymbol = target == Target::Symbol;
  for (const PatternIndex::Entry *entry : indexOf(target).matches(text))
    found.push_back({.rule = entry->rule,
                     .isExact = isSymbol && entry->isExact,
                     .asksForSystem = isSymbol ? asksByName(entry->pattern, /*isShortName=*/false)
                                               : asksByFile(entry->pattern)});
}

void RuleMatcher::matchFortranSymbols(const FilterSubject &subject,
                                      std::vector<RuleMatch> &found) const {
  for (const std::string &symbol : fortranSymbols(subject))
    for (const Target target : {Target::Signature, Target::Symbol})
      for (const auto *entry : indexOf(target).matches(symbol, PatternIndex::Case::Ignored))
        if (entry->isExact || isWrittenFor(entry->pattern, symbol))
          found.push_back({.rule = entry->rule, .isExact = entry->isExact});
}

void RuleMatcher::matchType(const FilterSubject &subject, std::vector<RuleMatch> &found) const {
  const auto lifetime = LifetimeFunction::of(subject.name, subject.symbol);
  if (lifetime.type.empty())
    return;
  for (const std::string &type : {lifetime.type, lifetime.exactType})
    for (const PatternIndex::Entry *entry : indexOf(Target::Type).matches(type))
      found.push_back({.rule = entry->rule, .asksForSystem = !entry->pattern.starts_with('*')});
}

/// Comes last, since the class depends on the `class` rules that have been `found`.
void RuleMatcher::matchClass(const FilterSubject &subject, std::vector<RuleMatch> &found) const {
  const Rule *declaration = nullptr;
  for (const RuleMatch &match : found)
    if (const Rule &rule = rules[match.rule];
        rule.kind == RuleKind::Class && (declaration == nullptr || &rule > declaration))
      declaration = &rule;
  std::string name(declaration != nullptr ? declaration->label : subject.eventClass);
  const bool isDefault = name.empty();
  if (isDefault)
    name = defaultClass(subject.name);
  for (const PatternIndex::Entry *entry : indexOf(Target::Class).matches(name, caseOf(subject)))
    found.push_back(
        {.rule = entry->rule, .asksForSystem = isDefault && !entry->pattern.starts_with('*')});
}

void RuleMatcher::matchNames(const FilterSubject &subject, std::vector<RuleMatch> &found) const {
  const auto add = [&](const PatternIndex::Entry &entry, bool isShortName) {
    if (hasTag(subject, TaggedName::split(rules[entry.rule].pattern.text).tag))
      found.push_back({.rule = entry.rule,
                       .isExact = entry.isExact,
                       .asksForSystem = asksByName(entry.pattern, isShortName)});
  };
  const PatternIndex &names = indexOf(Target::Name);
  const std::vector<std::string> spellings = spellingsOf(subject);
  for (const std::string &spelling : spellings)
    for (const PatternIndex::Entry *entry : names.matches(spelling, caseOf(subject)))
      add(*entry, &spelling == spellings.data());
  if (std::ranges::count(spellings, subject.signature) == 0)
    for (const PatternIndex::Entry *entry : names.matches(subject.signature))
      if (suitsSignatures(entry->pattern))
        add(*entry, false);
}

/// The slash after which a relative pattern may start. The directories above a project or a
/// system's headers are left out, or `src/*` would match all of /home/me/src/project.
std::size_t RuleMatcher::projectStart(std::string_view path, bool isSystem) const {
  if (path.starts_with(directory) && path.substr(directory.size()).starts_with('/'))
    return directory.rfind('/');
  constexpr std::string_view headers = "/include/";
  const std::size_t start = isSystem ? path.rfind(headers) : notFound;
  return start == notFound ? 0 : start + headers.size() - 1;
}

void RuleMatcher::matchFile(const FilterSubject &subject, std::vector<RuleMatch> &found) const {
  const auto add = [&](std::string_view text) {
    for (const PatternIndex::Entry *entry : indexOf(Target::File).matches(text))
      found.push_back({.rule = entry->rule, .asksForSystem = asksByFile(entry->pattern)});
  };
  const std::string path = pathOf(subject);
  add(path);
  for (std::size_t slash = projectStart(path, subject.isSystem); slash != notFound;
       slash = path.find('/', slash + 1))
    add(std::string_view(path).substr(slash + 1));
}

} // namespace tickwood
