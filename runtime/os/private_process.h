#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

// Both need a RuntimeScope. The program gets no SIGCHLD, and wait() does not see the children.

namespace tickwood::runtime {

/// Runs `work` where it can open a few files, even if the program has used up its descriptors.
void withSpareDescriptors(const std::function<void()> &work);

/// What `program` prints when given `input`; nothing if it cannot be run, or fails.
std::optional<std::string> runProgram(const std::string &program, std::string_view input);

} // namespace tickwood::runtime
