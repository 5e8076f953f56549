#pragma once

#include <string_view>

namespace tickwood {

/// page/page.html with its styles and scripts, which the build puts together. It lacks only data.
std::string_view pageText();

} // namespace tickwood
