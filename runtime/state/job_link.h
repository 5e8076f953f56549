#pragma once

#include <cstddef>
#include <cstdint>

// What the MPI library calls in the core runtime, which has no MPI symbol of its own.

extern "C" {

/// Messages between the ranks of the job. Each function returns when its buffer can be reused.
struct TickwoodTransport {
  std::uint32_t rank;
  std::uint32_t size;
  void (*send)(std::uint32_t rank, const void *bytes, std::size_t size);
  void (*receive)(std::uint32_t rank, void *bytes, std::size_t size);
};

/// Before and after MPI_Init. A size of 0 means that the rank is not known. Returns whether the
/// ranks are to join their profiles.
[[gnu::visibility("default")]] bool tickwood_job_started(std::uint32_t rank, std::uint32_t size);

/// Merges the ranks' profiles and writes the job's file. Collective, inside MPI_Finalize.
[[gnu::visibility("default")]] void tickwood_job_finished(const TickwoodTransport *transport);

/// Saves this process's profile, as it is about to end in the way named.
[[gnu::visibility("default")]] void tickwood_process_ending(const char *ending);

/// Prints a warning, on one rank.
[[gnu::visibility("default")]] void tickwood_job_warning(const char *message);

} // extern "C"
