#pragma once

#include "common/model/profile.h"

// Text for the place that TICKWOOD_SUMMARY names.

namespace tickwood::runtime {

/// The summary and the lines about its files; empty if no summary is wanted.
/// Computes the profile's totals if it has none.
std::string summaryOf(Profile &profile, const std::string &path,
                      std::string_view timelineNotes = {});

void printSummary(std::string_view text);

/// Lets the program's buffered output come before the summary.
void flushProgramsOutput();

} // namespace tickwood::runtime
