#pragma once

#include "plugin/selection.h"

// A kernel is a lambda or function object that the user hands to a template, which calls it in a
// loop or a parallel region. No library is known by name. The launch gets one row, which takes in
// the template's layers and the lambda, on whichever thread they run.

namespace tickwood {

/// Returns the launches, and changes the candidates that they take in.
std::vector<SelectedCall> collapseKernels(Candidates &candidates);

} // namespace tickwood
