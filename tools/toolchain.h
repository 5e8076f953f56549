#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tickwood {

/// The install that this program is part of, and the LLVM that it serves.
struct Toolchain {
  std::filesystem::path prefix;
  std::filesystem::path llvmBin;
  unsigned llvmVersion = 0;

  /// Throws Error if the install is incomplete.
  static Toolchain find();

  [[nodiscard]] std::filesystem::path libraryDirectory() const { return prefix / "lib"; }
  [[nodiscard]] std::string launcher() const { return prefix / "bin/tickwood"; }
  [[nodiscard]] std::string hostCompiler() const { return prefix / "bin/tickwood-clang++"; }
  [[nodiscard]] std::string scanner() const { return llvmBin / "clang-scan-deps"; }
  [[nodiscard]] std::string clang() const { return llvmBin / "clang"; }
  [[nodiscard]] std::string clangxx() const { return llvmBin / "clang++"; }
  [[nodiscard]] std::string flang() const { return llvmBin / "flang-new"; }

  /// Throws Error, which says what to run instead, if `compiler` cannot load the plugin.
  void check(const std::string &compiler, bool isFortran) const;
};

} // namespace tickwood
