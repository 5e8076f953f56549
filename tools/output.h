#pragma once

#include <functional>
#include <ostream>
#include <string>

namespace tickwood {

/// Lets `write` fill the file at `path`, or stdout if that is empty or `-`.
/// Throws Error unless all of it was written.
void writeOutput(const std::string &path, const std::function<void(std::ostream &)> &write);

} // namespace tickwood
