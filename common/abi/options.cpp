#include "common/abi/options.h"

#include "common/text/paths.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

#include <strings.h>

namespace tickwood {
namespace {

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

template <bool Options::*Member> bool readSwitch(const std::string &text, Options &options) {
  return readChoice(text, options.*Member,
                    {{"1", true},
                     {"on", true},
                     {"yes", true},
                     {"true", true},
                     {"0", false},
                     {"off", false},
                     {"no", false},
                     {"false", false}});
}

using enum ReadWhen;

constexpr auto optionList = std::to_array<OptionInfo>({
    {"TICKWOOD_FILTER", Compiling, "", "a path", "The filter that selects functions",
     readText<&Options::filter>},
    {"TICKWOOD_FLOPS", Compiling, "0", "1 or 0", "Counts flops, and bytes loaded and stored",
     readSwitch<&Options::flops>},
    {"TICKWOOD_HEAP", Compiling, "0", "1 or 0", "Counts heap allocations",
     readSwitch<&Options::heap>},
    {"TICKWOOD_OUTPUT", Running, "", "a path", "The profile's path, or a directory for it",
     readText<&Options::output>},
    {"TICKWOOD_SUMMARY", Running, "stderr", "stderr, stdout, none or a path",
     "Where the summary goes",
     [](const std::string &value, Options &options) {
       if (!readChoice<std::string>(value, options.summary,
                                    {{"stderr", "stderr"}, {"stdout", "stdout"}, {"none", "none"}}))
         options.summary = absolutePath(value);
       return true;
     }},
    {"TICKWOOD_TIMING", Running, "adaptive", "adaptive, exact or off",
     "Which calls are timed one by one",
     [](const std::string &value, Options &options) {
       return readChoice(
           value, options.timing,
           {{"adaptive", Timing::Adaptive}, {"exact", Timing::Exact}, {"off", Timing::Off}});
     }},
    {"TICKWOOD_RUN_FILTER", Running, "", "a path",
     "A filter that narrows what was compiled in, and declares stages and classes",
     readText<&Options::runFilter>},
    {"TICKWOOD_TRACE", Running, "0", "1 or 0", "Also records a trace", readSwitch<&Options::trace>},
    {"TICKWOOD_TRACE_LIMIT", Running, "", "a size from 100K, such as 500M or 20G",
     "The size limit of the trace, for the whole job",
     [](const std::string &value, Options &options) {
       return readSize(value, options.traceLimit);
     }},
    {"TICKWOOD_SNAPSHOT", Running, "10", "whole seconds, or 0 for no snapshots",
     "Seconds until the first snapshot",
     [](const std::string &value, Options &options) {
       return readNumber(value, options.snapshotInterval, 0);
     }},
    {"TICKWOOD_MAX_PATHS", Running, "1000000", "a whole number from 1",
     "The cap on call paths in a process",
     [](const std::string &value, Options &options) {
       return readNumber(value, options.maxPaths, 1);
     }},
    {"TICKWOOD_CLOCK", Running, "auto", "auto or monotonic",
     "Whether the processor's counter may be the clock",
     [](const std::string &value, Options &options) {
       return readChoice(value, options.allowCounter, {{"auto", true}, {"monotonic", false}});
     }},
    {"TICKWOOD_MERGE", Running, "1", "1 or 0",
     "Whether the ranks of an MPI job join their profiles", readSwitch<&Options::mergesRanks>},
    {"TICKWOOD_PRELOADED_FOR", Running, "", "a process id",
     "Set by tickwood run, to the process of its command",
     [](const std::string &value, Options &options) {
       return readNumber(value, options.preloadedFor, 1);
     }},
});

std::string knownNames() {
  std::string names;
  for (const OptionInfo &option : optionList)
    names.append(names.empty() ? "" : ", ").append(option.name);
  return names;
}

} // namespace

std::span<const OptionInfo> allOptions() { return optionList; }

Options parseOptions(const char *const *environment, ReadWhen when,
                     std::vector<std::string> &warnings) {
  Options options{};
  for (const OptionInfo &option : optionList)
    if (!option.byDefault.empty())
      option.read(std::string(option.byDefault), options);

  constexpr std::string_view prefix = "TICKWOOD_";
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (strncasecmp(*environment, prefix.data(), prefix.size()) != 0)
      continue;
    const std::string_view entry = *environment;
    const std::string_view name = entry.substr(0, entry.find('='));
    const std::string value(entry.substr(std::min(entry.size(), name.size() + 1)));
    const auto *option = std::ranges::find(optionList, name, &OptionInfo::name);
    if (option == optionList.end()) {
      if (when == Running)
        warnings.push_back(fmt::format("ignoring the unknown variable {}; expected one of {}",
                                       printable(name), knownNames()));
    } else if (option->when == when && !value.empty() && !option->read(value, options)) {
      warnings.push_back(
          fmt::format("ignoring {}; expected {}", printable(entry), option->expected));
    }
  }
  return options;
}

} // namespace tickwood
