#pragma once

#include "plugin/selection.h"

namespace tickwood {

/// Sets Function::fingerprint for lambdas, the templates made for them, OpenMP regions and kernels.
void takeFingerprints(SelectedCode &selected);

} // namespace tickwood
