#include "tools/compiler_job.h"

#include "common/text/paths.h"
#include "common/text/text.h"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <initializer_list>

#include <sys/stat.h>

namespace tickwood {
namespace {

constexpr int maxResponseFileDepth = 8;

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, text) != choices.end();
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// The next argument belongs to this option, and is neither an input nor an option of the driver.
bool takesValue(std::string_view option) {
  return isOneOf(option,
                 {"-o",           "-x",       "-I",        "-D",      "-U",         "-L",
                  "-B",           "-J",       "-T",        "-e",      "-u",         "-z",
                  "-MF",          "-MT",      "-MQ",       "-MJ",     "-mllvm",     "-module-dir",
                  "-include",     "-imacros", "-isystem",  "-iquote", "-idirafter", "-isysroot",
                  "-include-pch", "-target",  "--sysroot", "--param"}) ||
         (option.starts_with("-X") && option.size() > 2);
}

bool isMpiLibrary(std::string_view argument) {
  const std::string_view file = baseName(argument);
  return argument.starts_with("-lmpi") ||
         (file.starts_with("libmpi") && (file.ends_with(".a") || contains(file, ".so")));
}

/// Splits as Clang and GCC do. A pipe is left unread, since the compiler needs what it holds.
std::vector<std::string> readResponseFile(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
    return {"@" + path};
  std::ifstream file(path);
  std::vector<std::string> words(1);
  for (char c = 0, quote = 0; file.get(c);) {
    if (c == '\\' && file.get(c))
      words.back() += c;
    else if (quote != 0 ? c == quote : c == '"' || c == '\'')
      quote = quote != 0 ? '\0' : c;
    else if (quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0)
      words.emplace_back();
    else
      words.back().push_back(c);
  }
  std::erase(words, "");
  return words;
}

struct Argument {
  std::string text;
  std::size_t position = 0;
};

std::vector<Argument> expandedArguments(const std::vector<std::string> &command,
                                        std::size_t first) {
  std::vector<Argument> arguments;
  for (std::size_t position = first; position < command.size(); ++position)
    arguments.push_back({command[position], position});
  for (int depth = 0; depth < maxResponseFileDepth; ++depth) {
    std::vector<Argument> expanded;
    for (Argument &argument : arguments) {
      if (!argument.text.starts_with('@'))
        expanded.push_back(std::move(argument));
      else
        for (std::string &word : readResponseFile(argument.text.substr(1)))
          expanded.push_back({std::move(word), argument.position});
    }
    arguments = std::move(expanded);
  }
  return arguments;
}

void noteOption(CompilerJob &job, std::string_view option) {
  job.generatesCode &=
      !isOneOf(option, {"-E", "-M", "-MM", "-fsyntax-only", "--precompile", "--analyze"});
  job.linksPartly |= option == "-r";
  job.isStatic |= isOneOf(option, {"-static", "--static", "-static-pie"});
  if (option.starts_with("-O"))
    job.isUnoptimised = option == "-O0";
  if (isOneOf(option, {"-flto", "-fno-lto"}) || option.starts_with("-flto="))
    job.usesLto = option != "-fno-lto";
  if (option.ends_with("fat-lto-objects"))
    job.keepsNativeCode = option == "-ffat-lto-objects";
  if (option.starts_with("-fuse-ld=") || option.starts_with("--ld-path="))
    job.usesLld = contains(baseName(option), "lld");
}

void noteInput(CompilerJob &job, std::string_view input, std::string_view language) {
  const std::string_view file = baseName(input);
  const std::string_view extension = file.substr(std::min(file.rfind('.'), file.size()));
  const bool goesByName = language == "none" || input.starts_with("-l");
  const bool isAssembly =
      goesByName ? isOneOf(extension, {".s", ".S", ".sx"}) : language.starts_with("assembler");
  const bool isBinary = goesByName && (input.starts_with("-l") || contains(file, ".so.") ||
                                       isOneOf(extension, {".o", ".obj", ".a", ".so"}));
  job.hasInputs = true;
  job.hasAssembly |= isAssembly;
  job.hasSource |= !isAssembly && !isBinary;
  job.links |= goesByName ? !isOneOf(extension, {".h", ".hh", ".hpp", ".hxx", ".H"})
                          : !language.ends_with("-header");
}

} // namespace

std::size_t prefixLength(const std::vector<std::string> &command) {
  if (command.empty() ||
      !isOneOf(baseName(command.front()),
               {"env", "nice", "ionice", "nohup", "stdbuf", "taskset", "time", "timeout"}))
    return 0;
  std::size_t length = 1;
  for (; length < command.size(); ++length) {
    const std::string &word = command[length];
    const bool isValue =
        isOneOf(command[length - 1], {"-u", "--unset", "-C", "--chdir", "-f", "--format", "-o",
                                      "--output", "-s", "--signal"});
    if (!isValue && !word.starts_with('-') && !contains(word, "=") && !isDigit(word[0]))
      return length;
  }
  return 0;
}

CompilerJob CompilerJob::of(const std::vector<std::string> &command) {
  CompilerJob job{.firstOption = command.size(), .firstMpiLibrary = command.size()};
  while (job.compiler + 1 < command.size() && !command[job.compiler + 1].starts_with('-') &&
         isOneOf(baseName(command[job.compiler]), {"ccache", "sccache", "distcc", "icecc"}))
    ++job.compiler;
  const std::string_view program = baseName(command[job.compiler]);
  job.isMpiWrapper = program.starts_with("mpi");
  job.isNvcc = program.starts_with("nvcc");
  job.isFortran = program.starts_with("mpif") || contains(program, "flang") ||
                  contains(program, "fort") || isOneOf(program, {"f77", "f95", "ftn", "h5fc"});

  bool stopsAtObjects = false;
  std::string_view language = "none";
  const std::vector<Argument> arguments = expandedArguments(command, job.compiler + 1);
  for (auto argument = arguments.begin(); argument != arguments.end(); ++argument) {
    const std::string_view text = argument->text;
    if (text.starts_with('-') || command[argument->position].starts_with('@'))
      job.firstOption = std::min(job.firstOption, argument->position);
    if (isMpiLibrary(text))
      job.firstMpiLibrary = std::min(job.firstMpiLibrary, argument->position);
    stopsAtObjects |= text == "-c" || text == "-S";

    if (takesValue(text) && argument + 1 != arguments.end()) {
      ++argument;
      if (text == "-x")
        language = argument->text;
    } else if (text.starts_with("-x")) {
      language = text.substr(2);
    } else if (!text.starts_with('-') || text == "-" || text.starts_with("-l")) {
      noteInput(job, text, language);
    } else {
      noteOption(job, text);
    }
  }
  job.links &= job.generatesCode && !stopsAtObjects;
  return job;
}

} // namespace tickwood
