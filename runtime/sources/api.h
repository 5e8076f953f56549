#pragma once

#include "runtime/tree/thread_record.h"

#include <string_view>

// What the C and Fortran entry points share. include/tickwood.h describes each.

namespace tickwood::runtime::api {

void beginRegion(std::string_view name);
void endRegion(std::string_view name);
void pushStage(std::string_view name);
void popStage();
void pause();
void resume();
void setEventActive(std::string_view name, bool isActive);
void setClassActive(std::string_view name, bool isActive);

// For the labels of other libraries too.
const Routine &scopeNamed(ThreadRecord &record, FunctionKind kind, std::string_view name);
/// Does nothing unless it is open on this thread.
void endInnermostScope(const Routine &scope);

/// Reports the calling thread's regions that were never ended. Needs a RuntimeScope.
void reportOpenRegions();

} // namespace tickwood::runtime::api
