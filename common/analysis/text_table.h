#pragma once

#include "common/analysis/queries.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// Three digits and a unit: `12.3 ms`.
std::string formatSeconds(double seconds);

/// Likewise, after `~` if it is an estimate, and divided by `ranks`.
std::string formatTime(const Time &time, std::uint32_t ranks = 1);

/// Whole up to 99999, and then three digits and a prefix: `12.3 M`. Empty for 0.
std::string formatCount(double count);

/// `12.3 MiB`. Empty for 0.
std::string formatBytes(double bytes);

/// `12.3`, for 0.123 of `whole`. Empty if that is 0.
std::string formatShare(double part, double whole);

/// `123`, `12.3`, `1.23` or `0.123`.
std::string formatRatio(double value);

/// `+12.3%`. Growth past ten times reads `45x`, and past a thousand `>1000x`; from 0 it is `new`.
std::string formatChange(double before, double after);

/// The spaces before a name in a tree. They stop growing where no screen could show them.
std::string indentation(std::size_t columns);

/// The terminal's codes for emphasis.
enum class Ink : std::uint8_t { Plain = 0, Bold = 1, Faint = 2, Red = 31, Green = 32, Yellow = 33 };

std::string inked(std::string_view text, Ink ink, bool colour);

/// A bold line after an empty one.
std::string heading(std::string_view title, bool colour);

/// Whether the environment allows colour on a terminal.
bool isColourAllowed();

/// `1 rank`, `2 ranks`.
std::string counted(std::uint64_t count, std::string_view noun);

/// Right-aligned columns of figures, then one of names, which is last so that it may be long.
class TextTable {
public:
  using Row = std::vector<std::string>;

  explicit TextTable(Row headings) : rows{{std::move(headings), Ink::Faint}} {}
  void add(Row row, Ink ink = Ink::Plain) { rows.emplace_back(std::move(row), ink); }

  /// Leaves out the columns that have only a heading.
  [[nodiscard]] std::string format(bool colour = false) const;

private:
  std::vector<std::pair<Row, Ink>> rows;
};

} // namespace tickwood
