#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

// Finding and running other programs.

namespace tickwood {

using Command = std::vector<std::string>;

/// Of the install that this program is part of.
std::filesystem::path installPrefix();

/// Where the shell would find `program`, without following links; empty if it would not.
std::filesystem::path locate(const std::string &program);

/// Replaces this process. Returns only on failure, with the error's number.
int become(Command command);

/// What `command` prints. Nothing if it fails, as it does when it prints far more than `limit`
/// bytes.
std::optional<std::string> outputOf(Command command, std::string_view input, std::size_t limit);

} // namespace tickwood
