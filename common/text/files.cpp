#include "common/text/files.h"

#include "common/text/error.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include <sys/stat.h>

namespace tickwood {

std::string readFile(const std::string &path, std::string_view what, std::size_t maxBytes) {
  const auto failure = [&](std::string_view cause) {
    return Error(fmt::format("{}: cannot read the {}: {}", path, what, cause));
  };
  const auto checkSize = [&](std::size_t size) {
    if (size > maxBytes)
      throw failure(fmt::format("it is larger than the limit of {} MiB", maxBytes >> 20));
  };

  const std::unique_ptr<std::FILE, int (*)(std::FILE *)> file(std::fopen(path.c_str(), "rbe"),
                                                              std::fclose);
  struct stat status{};
  if (!file || fstat(fileno(file.get()), &status) != 0)
    throw failure(std::strerror(errno));
  checkSize(status.st_size);

  std::string contents;
  contents.reserve(status.st_size);
  std::array<char, 16384> block{};
  while (std::feof(file.get()) == 0) {
    contents.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0)
      throw failure(std::strerror(errno));
    checkSize(contents.size());
  }
  return contents;
}

} // namespace tickwood
