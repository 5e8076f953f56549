#pragma once

#include "common/model/profile.h"

namespace tickwood {

struct SuggestOptions {
  std::string file; ///< Empty for the newest profile in the working directory.
  std::string output;
};

/// A filter that leaves out the functions whose hooks cost most.
std::string suggestFilter(const Profile &profile);

/// Throws Error.
void runSuggest(const SuggestOptions &options);

} // namespace tickwood
