#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

/// Three digits and a unit: `12.3 ms`.
std::string formatSeconds(double seconds);

/// `1 rank`, `2 ranks`.
std::string counted(std::uint64_t count, std::string_view noun);

/// Right-aligned columns of figures, then one of names, which is last so that it may be long.
class TextTable {
public:
  using Row = std::vector<std::string>;

  explicit TextTable(Row headings) : rows{std::move(headings)} {}
  void add(Row row) { rows.push_back(std::move(row)); }

  /// Leaves out the columns that have only a heading.
  [[nodiscard]] std::string format() const;

private:
  std::vector<Row> rows;
};

} // namespace tickwood
