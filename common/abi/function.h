#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace tickwood {

/// What a row of a report stands for. The values are stored in binaries and in profiles.
enum class FunctionKind : std::uint8_t {
  Function = 0,
  Mpi = 1,         ///< An MPI call.
  OpenMp = 2,      ///< The body of a parallel region or task.
  Placeholder = 3, ///< A row that Tickwood adds, such as the one for paths past the cap.
  Region = 4,      ///< Named through the API.
  Stage = 5,       ///< Pushed through the API. `Function::stage` is set too.
  Io = 6,          ///< A call that reads or writes a file.
  Wait = 7,        ///< An OpenMP barrier, task wait or lock.
  Kernel = 8,      ///< A kernel that is launched on a device or through Kokkos.
  Cuda = 9,        ///< A call of CUDA's runtime or driver.
};

/// In the order of FunctionKind, as the formats that programs read name them.
inline constexpr auto functionKindNames =
    std::to_array<std::string_view>({"function", "mpi", "openmp", "placeholder", "region", "stage",
                                     "io", "wait", "kernel", "cuda"});

/// The placeholder in which `tickwood run` finds a program that has no hooks.
inline constexpr char uninstrumentedName[] = "[not instrumented]";

struct Function {
  /// The same in every process and run. Static functions of different files have different ids.
  std::uint64_t id = 0;
  std::string name;      ///< Qualified, without parameters: `ns::Mesh::refine`.
  std::string signature; ///< As the demangler prints it; the name, in C and Fortran.
  std::string symbol;    ///< As the linker sees it.
  std::string file;      ///< Where it is defined; without line tables, the file compiled.
  std::uint32_t line = 0;
  FunctionKind kind = FunctionKind::Function;
  bool hooked = false; ///< Some file counts its calls.
  bool folded = false; ///< Some file found it trivial and folded it into its callers.

  /// The stage that it opens. A path belongs to the nearest such function on it, or else to "Main".
  std::string stage;
  /// From a `class` rule; if empty, its namespace, C++ class or Fortran module stands in.
  std::string eventClass;
  /// Measured, but left out of reports, where its time goes to its callers.
  bool hidden = false;
  /// A hash of its code, by which `diff` knows a lambda, region or kernel whose number or line has
  /// changed. 0 for other functions.
  std::uint16_t fingerprint = 0;

  /// Some of its calls are counted and some are not.
  [[nodiscard]] bool isPartial() const { return hooked && folded; }

  bool operator==(const Function &) const = default;
};

} // namespace tickwood
