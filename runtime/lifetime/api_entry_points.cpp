#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/library_calls.h"
#include "runtime/output/on_request.h"
#include "runtime/sources/api.h"

namespace {

using namespace tickwood::runtime;

std::string_view text(const char *name) { return name != nullptr ? name : ""; }

/// The start of the C descriptor with which Fortran passes a string.
struct FortranString {
  const char *characters;
  std::size_t length;
};

std::string_view text(const FortranString &string) {
  const std::string_view padded(string.characters, string.length);
  return padded.substr(0, padded.find_last_not_of(' ') + 1);
}

tickwood_event query(std::string_view name) {
  tickwood_event event{};
  unlessInRuntime([&] { event = api::query(name); });
  return event;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void tickwood_region_begin(const char *name) {
  unlessInRuntime([&] { api::beginRegion(text(name)); });
}
void tickwood_region_end(const char *name) {
  unlessInRuntime([&] { api::endRegion(text(name)); });
}
void tickwood_stage_push(const char *name) {
  unlessInRuntime([&] { api::pushStage(text(name)); });
}
void tickwood_stage_pop() {
  unlessInRuntime([&] { api::popStage(); });
}
void tickwood_pause() {
  unlessInRuntime([&] { api::pause(); });
}
void tickwood_resume() {
  unlessInRuntime([&] { api::resume(); });
}
void tickwood_event_set_active(const char *name, int active) {
  unlessInRuntime([&] { api::setEventActive(text(name), active != 0); });
}
void tickwood_class_set_active(const char *name, int active) {
  unlessInRuntime([&] { api::setClassActive(text(name), active != 0); });
}
tickwood_event tickwood_event_query(const char *name) { return query(text(name)); }
void tickwood_write_report(const char *path) {
  unlessInRuntime([&] { api::writeReport(text(path)); });
}

void tickwood_log_flops(double flops) {
  // Rounding it would raise the program's inexact flag.
  FloatState floats;
  floats.hold();
  unlessInRuntime([&] { currentRecord(); });
  if (flops > 0 && flops < 0x1p63)
    tickwood_count(tickwood::Counter::Flops, static_cast<std::uint64_t>(flops));
  floats.restore();
}

void tickwood_fortran_region_begin(const FortranString &name) {
  unlessInRuntime([&] { api::beginRegion(text(name)); });
}
void tickwood_fortran_region_end(const FortranString &name) {
  unlessInRuntime([&] { api::endRegion(text(name)); });
}
void tickwood_fortran_stage_push(const FortranString &name) {
  unlessInRuntime([&] { api::pushStage(text(name)); });
}
void tickwood_fortran_event_set_active(const FortranString &name, const bool &active) {
  unlessInRuntime([&] { api::setEventActive(text(name), active); });
}
void tickwood_fortran_class_set_active(const FortranString &name, const bool &active) {
  unlessInRuntime([&] { api::setClassActive(text(name), active); });
}
void tickwood_fortran_event_query(const FortranString &name, tickwood_event &event) {
  event = query(text(name));
}
void tickwood_fortran_write_report(const FortranString &path) {
  unlessInRuntime([&] { api::writeReport(text(path)); });
}

} // extern "C"
#pragma GCC visibility pop
