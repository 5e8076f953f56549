#pragma once

#include <string_view>

// What is saved and said at each way that a process can end.

namespace tickwood::runtime {

/// At a normal exit: saves the profile and prints the summary.
void finishRun();

// The next two suit the background thread; any other needs a RuntimeScope.

/// Saves the profile and says where. The process may yet go on, and save again.
void saveAbnormalEnding(std::string_view ending);
void saveSnapshot();

/// For the child of a fork.
void forgetEnding();

} // namespace tickwood::runtime
