#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tickwood::runtime {

/// Which rules of the filters that the program was compiled with matched in any of its files.
class FilterUsage {
public:
  /// `rules` has a line for each rule, and `matched` a '1' for each that matched in one file.
  void add(std::uint64_t filterHash, const char *rules, std::string_view matched);

  [[nodiscard]] std::vector<std::string> unmatchedRules() const;

private:
  struct Usage {
    std::string rules;
    std::string matched;
  };
  std::map<std::uint64_t, Usage> filters;
};

} // namespace tickwood::runtime
