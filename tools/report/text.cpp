#include "tools/report/formats.h"

namespace tickwood {

void writeText(const Profile &profile, const View &view, std::ostream &out) {
  out << formatSummary(profile, view);
}

} // namespace tickwood
