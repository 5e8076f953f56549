#pragma once

#include <string_view>

// A program may close its standard streams, and a file of its own then takes their numbers.

namespace tickwood::runtime {

/// Remembers which files standard output and standard error are.
void noteStandardStreams();
/// For the child of a fork, whose output the program may be reading.
void abandonStandardStreams();

/// Writes to STDOUT_FILENO or STDERR_FILENO, if that is still the file that it was.
void writeToStream(int descriptor, std::string_view text);

/// Prints `tickwood: message` on standard error.
void tell(std::string_view message);

} // namespace tickwood::runtime
