#include "runtime/state/options.h"

#include "common/text/paths.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include <strings.h>

namespace tickwood::runtime {
namespace {

struct Variable {
  std::string_view name;
  std::string_view expected;
  /// Returns whether the value is good. Null for a variable that is read when compiling.
  bool (*read)(const std::string &value, Options &options);
};

template <typename Value>
bool readChoice(const std::string &text, Value &value,
                std::initializer_list<std::pair<const char *, Value>> choices) {
  for (const auto &[name, meaning] : choices)
    if (strcasecmp(text.c_str(), name) == 0) {
      value = meaning;
      return true;
    }
  return false;
}

bool readNumber(std::string_view text, std::uint64_t &value, std::uint64_t least) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const bool isGood = error == std::errc() && end == text.end() && number >= least;
  if (isGood)
    value = number;
  return isGood;
}

/// A number and a unit, such as `1.5G` or `200 MB`.
bool readSize(std::string_view text, std::uint64_t &bytes) {
  constexpr std::string_view prefixes = "kKmMgGtT";
  constexpr double leastBytes = 100'000;
  double size = 0;
  double scale = 1;
  for (; !text.empty() && isDigit(text.front()); text.remove_prefix(1))
    size = (10 * size) + (text.front() - '0');
  if (text.starts_with('.'))
    for (text.remove_prefix(1); !text.empty() && isDigit(text.front()); text.remove_prefix(1))
      size += (text.front() - '0') * (scale /= 10);
  if (text.starts_with(' '))
    text.remove_prefix(1);
  if (const std::size_t prefix = text.empty() ? text.npos : prefixes.find(text.front());
      prefix != text.npos) {
    text.remove_prefix(1);
    const bool isBinary = text.starts_with('i');
    text.remove_prefix(isBinary ? 1 : 0);
    for (std::size_t power = 0; power <= prefix / 2; ++power)
      size *= isBinary ? 1024 : 1000;
  }
  const bool isGood = (text.empty() || text == "B" || text == "b") && size >= leastBytes;
  if (isGood)
    bytes = static_cast<std::uint64_t>(std::min(size, 0x1p62));
  return isGood;
}

template <std::string Options::*Member> bool readText(const std::string &text, Options &options) {
  options.*Member = text;
  return true;
}

constexpr auto variables = std::to_array<Variable>({
    {"TICKWOOD_OUTPUT", "a path", readText<&Options::output>},
    {"TICKWOOD_SUMMARY", "stderr, stdout, none or a path",
     [](const std::string &value, Options &options) {
       options.summary = absolutePath(value);
       readChoice<std::string>(value, options.summary,
                               {{"stderr", "stderr"}, {"stdout", "stdout"}, {"none", "none"}});
       return true;
     }},
    {"TICKWOOD_TIMING", "adaptive, exact or off",
     [](const std::string &value, Options &options) {
       return readChoice(
           value, options.timing,
           {{"adaptive", Timing::Adaptive}, {"exact", Timing::Exact}, {"off", Timing::Off}});
     }},
    {"TICKWOOD_CLOCK", "auto or monotonic",
     [](const std::string &value, Options &options) {
       return readChoice(value, options.allowCounter, {{"auto", true}, {"monotonic", false}});
     }},
    {"TICKWOOD_MAX_PATHS", "a whole number from 1",
     [](const std::string &value, Options &options) {
       return readNumber(value, options.maxPaths, 1);
     }},
    {"TICKWOOD_SNAPSHOT", "whole seconds, or 0 for no snapshots",
     [](const std::string &value, Options &options) {
       return readNumber(value, options.snapshotInterval, 0);
     }},
    {"TICKWOOD_RUN_FILTER", "a path", readText<&Options::runFilter>},
    {"TICKWOOD_TRACE", "1 or 0",
     [](const std::string &value, Options &options) {
       return readChoice(value, options.trace,
                         {{"1", true},
                          {"on", true},
                          {"yes", true},
                          {"true", true},
                          {"0", false},
                          {"off", false},
                          {"no", false},
                          {"false", false}});
     }},
    {"TICKWOOD_TRACE_LIMIT", "a size from 100K, such as 500M or 20G",
     [](const std::string &value, Options &options) {
       return readSize(value, options.traceLimit);
     }},
    {"TICKWOOD_FILTER"},
    {"TICKWOOD_FLOPS"},
    {"TICKWOOD_HEAP"},
});

std::string knownNames() {
  std::string names;
  for (const Variable &variable : variables)
    names.append(names.empty() ? "" : ", ").append(variable.name);
  return names;
}

} // namespace

std::vector<std::string> parseOptions(const char *const *environment, Options &options) {
  constexpr std::string_view prefix = "TICKWOOD_";
  std::vector<std::string> warnings;
  for (; *environment != nullptr; ++environment) {
    if (strncasecmp(*environment, prefix.data(), prefix.size()) != 0)
      continue;
    const std::string_view entry = *environment;
    const std::string_view name = entry.substr(0, entry.find('='));
    const std::string value(entry.substr(std::min(entry.size(), name.size() + 1)));
    const auto *variable = std::ranges::find(variables, name, &Variable::name);
    if (variable == variables.end())
      warnings.push_back(fmt::format("ignoring the unknown variable {}; expected one of {}",
                                     printable(name), knownNames()));
    else if (variable->read != nullptr && !value.empty() && !variable->read(value, options))
      warnings.push_back(
          fmt::format("ignoring {}; expected {}", printable(entry), variable->expected));
  }
  return warnings;
}

} // namespace tickwood::runtime
