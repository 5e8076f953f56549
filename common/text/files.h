#pragma once

#include <string>
#include <string_view>

namespace tickwood {

/// The contents of a file or pipe. Throws Error, which names `path` and calls it a `what`, if it
/// cannot be read or holds more than `maxBytes`.
std::string readFile(const std::string &path, std::string_view what, std::size_t maxBytes);

} // namespace tickwood
