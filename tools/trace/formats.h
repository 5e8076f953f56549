#pragma once

#include "tools/trace/timeline.h"

#include <memory>
#include <ostream>

namespace tickwood::trace {

/// A line for each event, like PETSc's -log_trace.
std::unique_ptr<Sink> makeTextSink(const Catalogue &catalogue, std::ostream &out);

/// Perfetto's protobuf trace.
std::unique_ptr<Sink> makePerfettoSink(const Catalogue &catalogue, std::ostream &out);

/// An OTF2 archive: `name.otf2`, `name.def` and `name/`, none of which may exist in `directory`.
std::unique_ptr<Sink> makeOtf2Sink(const Catalogue &catalogue, const std::string &directory,
                                   const std::string &name);

/// Writes out `bytes` and clears them, once there are at least `least`. Throws Error.
void drain(std::string &bytes, std::ostream &out, std::size_t least = 1 << 16);

} // namespace tickwood::trace
