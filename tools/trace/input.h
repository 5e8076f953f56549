#pragma once

#include "tools/trace/recording.h"

namespace tickwood::trace {

/// `path` is a profile, a trace, the name given to MPE_Finish_log, or empty for the newest of these
/// here, and is replaced with the file that it stands for. Throws Error.
Recording loadRecording(std::string &path);

} // namespace tickwood::trace
