#pragma once

// What the pages of a profile and of a comparison share. page/data.d.ts describes their data.

#include "common/analysis/findings.h"
#include "tools/report/json_writer.h"

#include <functional>

namespace tickwood {

inline constexpr std::size_t pageNameLimit = 72;

/// Writes a page whose data has the fields that `writeData` adds.
void writePage(std::ostream &out, const std::function<void(JsonWriter &)> &writeData);

/// Writes `valueOf(row)` for each row, rounded to a whole number. A column of zeros is left out.
void writeColumn(JsonWriter &json, std::string_view name, std::size_t rows,
                 const std::function<double(std::size_t)> &valueOf);

inline double nanoseconds(double seconds) { return seconds * 1e9; }

/// Writes the columns of a time, divided by `ranks`: NAME, NAMEEstimated and NAMEError.
void writeTimes(JsonWriter &json, const std::string &name, std::size_t rows, std::uint32_t ranks,
                const std::function<Time(std::size_t)> &timeOf);

/// The page's index of a function. The first of its labels stands for the root.
inline double labelOf(FunctionIndex function) { return function == noFunction ? 0 : function + 1; }

/// Writes the labels of the root, of `functions` and then of `stages`. `names` is by function, and
/// empty for those that the page never shows.
void writeLabels(JsonWriter &json, const FunctionTable &functions,
                 std::span<const std::string> names, std::span<const std::string> stages = {});

/// Writes the lines below the title.
void writeHeader(JsonWriter &json, std::span<const std::string> facts,
                 std::span<const Finding> findings);

} // namespace tickwood
