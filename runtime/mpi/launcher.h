#pragma once

#include <array>
#include <optional>

namespace tickwood::mpi {

/// Tells a job from all others that may share its name service.
using JobName = std::array<char, 128>;

/// The job's name, if its launcher shows that it was given several programs. Every rank of the job
/// gets the same answer, without a message.
std::optional<JobName> nameIfSeveralPrograms(int size);

} // namespace tickwood::mpi
