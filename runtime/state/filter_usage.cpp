#include "runtime/state/filter_usage.h"

#include <algorithm>
#include <functional>

namespace tickwood::runtime {

void FilterUsage::add(std::uint64_t filterHash, const char *rules, std::string_view matched) {
  Usage &usage = filters[filterHash];
  if (usage.matched.empty())
    usage = {.rules = rules, .matched = std::string(matched)};
  std::ranges::transform(usage.matched, matched, usage.matched.begin(), std::bit_or<char>());
}

std::vector<std::string> FilterUsage::unmatchedRules() const {
  std::vector<std::string> unmatched;
  for (const auto &[hash, usage] : filters) {
    std::string_view rest = usage.rules;
    for (const char matched : usage.matched) {
      const std::size_t end = rest.find('\n');
      if (matched == '0')
        unmatched.emplace_back(rest.substr(0, end));
      rest.remove_prefix(end + 1);
    }
  }
  return unmatched;
}

} // namespace tickwood::runtime
