#pragma once

// The formats of `tickwood report`, each in the file of its name. docs/reports.md describes them.

#include "common/profile.h"

#include <ostream>

namespace tickwood {

void writeText(const Profile &profile, std::ostream &out);
void writeJson(const Profile &profile, std::ostream &out);

} // namespace tickwood
