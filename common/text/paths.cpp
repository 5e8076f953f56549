#include "common/text/paths.h"

#include <algorithm>
#include <array>
#include <climits>

#include <unistd.h>

namespace tickwood {
namespace {

void appendSteps(std::string &result, std::string_view path) {
  while (!path.empty()) {
    const std::string_view step = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(path.size(), step.size() + 1));
    if (step == "..")
      result.resize(result.empty() ? 0 : result.rfind('/'));
    else if (!step.empty() && step != ".")
      result.append("/").append(step);
  }
}

} // namespace

std::string absolutePath(std::string_view path, std::string_view base) {
  std::string result;
  if (!path.starts_with('/')) {
    std::array<char, PATH_MAX> buffer{};
    if (base.empty() && getcwd(buffer.data(), buffer.size()) != nullptr)
      base = buffer.data();
    appendSteps(result, base);
  }
  appendSteps(result, path);
  return result.empty() ? "/" : result;
}

} // namespace tickwood
