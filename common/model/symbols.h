#pragma once

#include "common/model/profile.h"

// Samples are taken as addresses. Debug information turns each into a chain of inlined functions,
// a line and a loop, and the time then moves down that chain.

namespace tickwood {

struct SymbolQuery {
  ById<Binary> binaries;
  std::vector<CodeAddress> addresses; ///< In order, each once.

  void add(const SymbolQuery &other);
};

struct SourceFrame {
  std::uint64_t function = 0; ///< Its id.
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t fileHash = 0;
};

struct SymbolAnswer {
  CodeAddress address;
  std::string symbol;
  /// The selected functions there, the outermost first. Empty in code without a CodeMap.
  std::vector<SourceFrame> frames;
  SourceFrame loop;
  std::uint32_t vectorWidth = 0;
  std::string whyScalar;
  std::string callee; ///< If it is a call of something outside its file.
  bool followsSystemCall = false;
};

struct SymbolAnswers {
  /// In order of address. Those in a file that could not be read are missing, and a note says why.
  std::vector<SymbolAnswer> answers;
  std::vector<std::string> notes;

  /// Null if there is none.
  [[nodiscard]] const SymbolAnswer *find(CodeAddress address) const;
};

/// For the spots that are not resolved.
SymbolQuery queryFor(const Profile &profile);

/// Changes the processes. The totals must be computed afterwards.
void applySymbols(Profile &profile, const SymbolAnswers &symbols);

} // namespace tickwood
