#pragma once

// How a run that did not exit normally ended, and where its threads were.

#include "common/model/profile.h"

#include <map>

namespace tickwood {

/// A sentence for each cause, such as a signal, with the ranks that it ended.
std::vector<std::string> describeEndings(const Profile &profile);

/// The calls that were open in the places that held most threads. None after a normal exit.
class OpenStacks {
public:
  explicit OpenStacks(const Profile &profile);

  /// Those whose names `format` needs.
  [[nodiscard]] std::vector<FunctionIndex> functions() const;
  [[nodiscard]] std::string format(const std::map<FunctionIndex, std::string> &names) const;

private:
  const CallTree &tree;
  std::vector<std::vector<PathIndex>> stacks; ///< The inner frames of each, the innermost first.
  std::size_t otherPlaces = 0;
};

} // namespace tickwood
