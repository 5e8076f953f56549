#pragma once

#include <string>
#include <vector>

namespace tickwood {

/// Becomes the command, with the runtime preloaded. Throws Error if it cannot.
[[noreturn]] void runPreloaded(std::vector<std::string> command);

} // namespace tickwood
