#include "tools/compiler_command.h"

#include "common/text/paths.h"
#include "common/text/text.h"

namespace tickwood {
namespace {

using Arguments = std::vector<std::string>;

void insert(Arguments &command, std::size_t index, const Arguments &arguments) {
  command.insert(command.begin() + static_cast<std::ptrdiff_t>(index), arguments.begin(),
                 arguments.end());
}

/// Flang lacks -Xlinker, and -Wl would split a path at its commas.
Arguments forLinker(const CompilerJob &job, const Arguments &options) {
  Arguments flags;
  for (const std::string &option : options)
    append(flags, job.isFortran ? Arguments{"-Wl," + option} : Arguments{"-Xlinker", option});
  return flags;
}

/// An MPICH that was built with gfortran passes these to any compiler, and Flang refuses them.
bool isOnlyForGfortran(std::string_view option) {
  return option == "-fallow-invalid-boz" || option == "-fallow-argument-mismatch" ||
         option.starts_with("-ffile-prefix-map=") || option.starts_with("-fstack-protector");
}

Arguments compilerFlags(const CompilerJob &job, const std::string &plugin,
                        const std::string &headers, const LaunchSettings &settings) {
  Arguments flags{"-fpass-plugin=" + plugin, "-gline-tables-only"};
  // Flang cannot be told to overlook the flags that a step has no use for.
  if (job.isFortran) {
    if (!job.generatesCode)
      flags.clear();
    flags.push_back("-I" + headers);
    return job.hasSource ? flags : Arguments();
  }
  if (job.hasAssembly && !job.hasSource)
    return {};
  flags.push_back("-idirafter" + headers);
  if (!settings.filter.empty())
    append(flags, {"-Xclang", "-fdepfile-entry=" + settings.filter});
  // Clang ignores this flag, and caches do not.
  if (!settings.stamp.empty())
    flags.push_back("-frandom-seed=" + settings.stamp);
  insert(flags, 0, {"--start-no-unused-arguments"});
  flags.emplace_back("--end-no-unused-arguments");
  return flags;
}

/// lld optimises any bitcode that it is given, with or without -flto.
Arguments ltoFlags(const CompilerJob &job, const std::string &plugin,
                   const LaunchSettings &settings) {
  if (!settings.hasLld || (!job.usesLto && !job.usesLld))
    return {};
  Arguments flags = forLinker(job, {"--load-pass-plugin=" + plugin});
  if (!job.usesLld)
    flags.emplace_back("-fuse-ld=lld");
  // At level 0, ThinLTO runs no plugin.
  if (job.isUnoptimised)
    flags.emplace_back("-Wl,--lto-O1");
  return flags;
}

void linkRuntime(Arguments &command, const CompilerJob &job, const std::string &libraryDirectory,
                 const LaunchSettings &settings) {
  const bool namesMpi = job.firstMpiLibrary < command.size();
  // These come last, so that the user's own directories are searched first.
  command.push_back("-L" + libraryDirectory);
  if (!job.isStatic)
    append(command, forLinker(job, {"-rpath", libraryDirectory}));
  command.emplace_back("-ltickwood");
  // An archive cannot name what it needs. Since glibc 2.34 these are empty.
  if (job.isStatic)
    append(command, {"-lrt", "-ldl", "-lpthread"});

  // The runtime's MPI functions must precede those that they wrap; a wrapper adds those at the end.
  // They are needed even if no object calls MPI, since a shared library may.
  if (settings.hasMpi && !job.isStatic && (namesMpi || job.isMpiWrapper))
    insert(command, job.firstMpiLibrary,
           {"-Wl,--push-state,--no-as-needed,-ltickwood-mpi,--pop-state"});
  else if (namesMpi)
    insert(command, job.firstMpiLibrary, {"-ltickwood"});
}

} // namespace

bool lowersAtLinkTime(const CompilerJob &job, const LaunchSettings &settings) {
  return job.usesLto && !job.keepsNativeCode && settings.hasLld;
}

Arguments instrumentedCommand(Arguments command, const std::string &libraryDirectory,
                              const LaunchSettings &settings) {
  const CompilerJob job = CompilerJob::of(command);
  if (job.hasInputs) {
    const std::string plugin = libraryDirectory + '/' + std::string(pluginFileName);
    if (job.links && !job.linksPartly)
      linkRuntime(command, job, libraryDirectory, settings);
    if (job.links)
      append(command, ltoFlags(job, plugin, settings));
    // The last -g option wins, so any of the user's own overrides the line tables.
    insert(command, std::min(job.firstOption, job.firstMpiLibrary),
           compilerFlags(job, plugin, absolutePath("../include", libraryDirectory), settings));
  }
  if (job.isFortran)
    std::erase_if(command, isOnlyForGfortran);
  return command;
}

std::string replaceHostCompiler(Arguments &command, const std::string &compiler) {
  std::string named;
  for (auto word = command.begin(); word != command.end();) {
    const std::size_t equals = word->find('=');
    const std::string option = word->substr(0, equals);
    const auto last = equals == notFound ? word + 1 : word;
    if ((option != "-ccbin" && option != "--compiler-bindir") || last == command.end()) {
      ++word;
      continue;
    }
    named = equals == notFound ? *last : word->substr(equals + 1);
    word = command.erase(word, last + 1);
  }
  insert(command, CompilerJob::of(command).compiler + 1, {"-ccbin", compiler});
  return named;
}

} // namespace tickwood
