#include "tools/compiler_command.h"

#include "common/paths.h"

#include <algorithm>
#include <initializer_list>

namespace tickwood {
namespace {

using Arguments = std::vector<std::string>;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

/// The next argument belongs to this option, and is neither an input nor an option of the driver.
bool takesValue(std::string_view option) {
  return isOneOf(
      option, {"-o",       "-x",        "-I",      "-D",         "-U",          "-L",
               "-MF",      "-MT",       "-MQ",     "-MJ",        "-mllvm",      "-include",
               "-imacros", "-isystem",  "-iquote", "-idirafter", "-isysroot",   "-include-pch",
               "-target",  "--sysroot", "-Xclang", "-Xlinker",   "-Xassembler", "-Xpreprocessor"});
}

/// `-r` links, but only part of a program.
bool stopsBeforeLinking(std::string_view option) {
  return isOneOf(
      option, {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--precompile", "--analyze"});
}

bool isHeader(std::string_view input, std::string_view language) {
  if (language != "none")
    return language.ends_with("-header");
  const std::string_view extension = input.substr(std::min(input.rfind('.'), input.size()));
  return isOneOf(extension, {".h", ".hh", ".hpp", ".hxx", ".H"});
}

bool isMpiLibrary(std::string_view argument) {
  const std::string_view file = baseName(argument);
  return argument.starts_with("-lmpi") ||
         (file.starts_with("libmpi") && (file.ends_with(".a") || file.find(".so") < file.size()));
}

struct Job {
  bool hasInputs = false;
  bool links = false;
  std::size_t firstOption = 0; ///< What comes before may be a launcher, as in `ccache clang`.
  std::size_t firstMpiLibrary = 0;
};

Job classify(const Arguments &command) {
  Job job{.firstOption = command.size(), .firstMpiLibrary = command.size()};
  bool stopsEarly = false;
  std::string_view language = "none";
  for (std::size_t index = 1; index < command.size(); ++index) {
    const std::string_view argument = command[index];
    if (argument.starts_with('-') || argument.starts_with('@'))
      job.firstOption = std::min(job.firstOption, index);
    if (isMpiLibrary(argument))
      job.firstMpiLibrary = std::min(job.firstMpiLibrary, index);
    stopsEarly |= stopsBeforeLinking(argument);

    if (takesValue(argument)) {
      if (++index < command.size() && argument == "-x")
        language = command[index];
    } else if (argument.starts_with("-x")) {
      language = argument.substr(2);
    } else if (!argument.starts_with('-') || argument == "-") {
      job.hasInputs = true;
      job.links |= !isHeader(argument, language);
    }
  }
  job.links &= !stopsEarly;
  return job;
}

void insert(Arguments &command, std::size_t index, std::initializer_list<std::string> arguments) {
  command.insert(command.begin() + static_cast<std::ptrdiff_t>(index), arguments);
}

} // namespace

Arguments instrumentedCommand(Arguments command, const std::string &libraryDirectory) {
  const Job job = classify(command);
  if (!job.hasInputs)
    return command;
  if (job.links) {
    // These come last, so that the user's own directories are searched first.
    const bool namesMpi = job.firstMpiLibrary < command.size();
    insert(command, command.size(),
           {"-L" + libraryDirectory, "-Xlinker", "-rpath", "-Xlinker", libraryDirectory,
            "-ltickwood"});
    if (namesMpi) // The runtime's MPI functions must precede those that they wrap.
      insert(command, job.firstMpiLibrary, {"-ltickwood"});
  }
  // The last -g option wins, so any of the user's own overrides the line tables.
  insert(command, std::min(job.firstOption, job.firstMpiLibrary),
         {"--start-no-unused-arguments",
          "-fpass-plugin=" + libraryDirectory + '/' + std::string(pluginFileName),
          "-gline-tables-only", "--end-no-unused-arguments"});
  return command;
}

} // namespace tickwood
