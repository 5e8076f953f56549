#include "common/text/files.h"
#include "runtime/os/shared_file.h"

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

#include <unistd.h>

namespace tickwood::runtime {
namespace {

std::string scratchPath() { return testing::TempDir() + "shared." + std::to_string(getpid()); }

TEST(LockFile, LetsInOneAtATime) {
  const std::string path = scratchPath();
  std::ofstream(path).put('.');
  std::vector<std::jthread> writers(8);
  for (std::jthread &writer : writers)
    writer = std::jthread([&] {
      const LockFile lock(path, 600);
      const std::string earlier = readFile(path, "file", 100);
      usleep(1000);
      std::ofstream(path) << earlier << '+';
    });
  writers.clear();
  EXPECT_EQ(readFile(path, "file", 100), ".++++++++");
  EXPECT_FALSE(std::filesystem::exists(path + ".lock"));
  std::filesystem::remove(path);
}

TEST(LockFile, GivesUpOnAHolderThatNeverLeaves) {
  const std::string path = scratchPath();
  std::ofstream(path + ".lock").flush();
  EXPECT_FALSE(LockFile(path, 0.01).isHeld());
  EXPECT_FALSE(LockFile(path, 0).isHeld());
  LockFile::removeLeftover(path);
  EXPECT_TRUE(LockFile(path, 0).isHeld());
}

} // namespace
} // namespace tickwood::runtime
