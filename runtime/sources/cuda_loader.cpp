// Loads libtickwood-cuda, and with it CUPTI, into a program that uses CUDA on a machine that has
// it.

#include "common/text/paths.h"
#include "common/text/text.h"
#include "runtime/sources/device_link.h"
#include "runtime/state/process.h"

#include <cstdlib>

#include <dlfcn.h>

namespace tickwood::runtime {
namespace {

/// CUPTI serves one tool, which would fail if it came second.
bool hasOtherCuptiTool() {
  bool hasCupti = false;
  forEachLoadedObject([&](const LoadedObject &object) {
    hasCupti |= baseName(object.name).starts_with("libcupti");
  });
  return hasCupti || std::getenv("CUDA_INJECTION64_PATH") != nullptr ||
         std::getenv("NV_COMPUTE_PROFILER_PERFWORKS_DIR") != nullptr;
}

using OpenLibrary = void *(*)(const char *, int);

void loadCudaPart(OpenLibrary open) {
  const int savedErrno = errno;
  const char *library = nullptr;
  bool isTaken = false;
  inProcess([&](const Process &state) {
    const std::string_view runtime = objectAt(reinterpret_cast<const void *>(loadCudaPart)).name;
    if (runtime.empty() || state.options.timing == Timing::Off)
      return;
    library =
        (new std::string(absolutePath("../libtickwood-cuda.so", absolutePath(runtime))))->c_str();
    isTaken = hasOtherCuptiTool();
  });
  if (library != nullptr && open("libcuda.so.1", RTLD_LAZY) != nullptr) {
    if (isTaken)
      tickwood_device_unmeasured("another tool uses CUPTI");
    else if (access(library, F_OK) != 0)
      tickwood_device_unmeasured("Tickwood was built without the CUDA toolkit's CUPTI");
    else if (open(library, RTLD_NOW) == nullptr)
      tickwood_device_unmeasured(dlerror());
  }
  dlerror();
  errno = savedErrno;
}

} // namespace

/// The caller passes dlopen, of which the linker would warn in every static program.
extern "C" [[gnu::visibility("default")]] void tickwood_uses_cuda(OpenLibrary open) {
  // Other threads wait, so that none launches work too early.
  [[maybe_unused]] static const bool isLoaded = (loadCudaPart(open), true);
}

} // namespace tickwood::runtime
