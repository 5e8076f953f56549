// Clang's headers are slow to compile, so no other file includes them.

#include "tools/scan/sources.h"

#include "common/text/error.h"
#include "common/text/paths.h"
#include "plugin/prefix_map.h"
#include "plugin/system_headers.h"
#include "tools/compiler_job.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Tooling/CompilationDatabase.h>
#include <clang/Tooling/Tooling.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/ThreadPool.h>

#include <mutex>
#include <unordered_set>

namespace tickwood {
namespace {

namespace tooling = clang::tooling;
using llvm::StringRef;

class NamingAction : public clang::EmitLLVMOnlyAction {
public:
  NamingAction(const tooling::CompileCommand &command, std::vector<Identity> &found)
      : command(command), found(found) {}

private:
  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    const std::unique_ptr<llvm::Module> module = takeModule();
    if (module == nullptr)
      return;
    const SystemHeaders headers(command.CommandLine, command.Directory);
    for (const llvm::Function &code : *module)
      if (!code.isDeclaration() && !code.hasFnAttribute(llvm::Attribute::Naked))
        if (std::optional<Identity> identity = identify(code, headers, command.Directory))
          found.push_back(std::move(*identity));
  }

  const tooling::CompileCommand &command;
  std::vector<Identity> &found;
};

/// The build's flags for this install's Clang, whatever compiler and launchers the build has.
std::vector<std::string> clangCommand(const tooling::CompileCommand &command) {
  llvm::ArrayRef<std::string> words = command.CommandLine;
  if (!words.empty() && baseName(words.front()) == "tickwood")
    for (words = words.drop_front(); !words.empty() && (words[0] == "cc" || words[0][0] == '-');)
      words = words.drop_front(words[0] == "--filter" && words.size() > 1 ? 2 : 1);
  words = words.drop_front(prefixLength(words));
  if (!words.empty())
    words = words.drop_front(CompilerJob::of(words).compiler);
  const StringRef compiler = words.empty() ? "" : baseName(words.front());
  const bool isCxx = compiler.contains("++") || compiler.contains("cxx");
  std::vector<std::string> line{isCxx ? TICKWOOD_LLVM_BIN "/clang++" : TICKWOOD_LLVM_BIN "/clang"};
  for (std::size_t index = 1; index < words.size(); ++index)
    if (!words[index].starts_with("-fpass-plugin=") && !PrefixMap::isMapping(words[index]))
      line.push_back(words[index]);
  line.insert(line.begin() + 1, {"-w", "-Qunused-arguments", "-Xclang", "-disable-llvm-passes"});
  line.emplace_back("-gline-tables-only");
  if (compiler.starts_with("mpi"))
    line.insert(line.end(), {"-idirafter", TICKWOOD_MPI_HEADERS});
  for (const tooling::ArgumentsAdjuster &adjust :
       {tooling::getClangStripOutputAdjuster(), tooling::getClangStripDependencyFileAdjuster(),
        tooling::getClangSyntaxOnlyAdjuster()})
    line = adjust(line, command.Filename);
  return line;
}

bool scanFile(const tooling::CompileCommand &command, std::vector<Identity> &found) {
  // Unlike the process's, its working directory is this thread's own.
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk(llvm::vfs::createPhysicalFileSystem());
  std::ignore = disk->setCurrentWorkingDirectory(command.Directory);
  const auto files =
      llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), disk);
  return tooling::ToolInvocation(clangCommand(command),
                                 std::make_unique<NamingAction>(command, found), files.get())
      .run();
}

bool isOtherLanguage(const tooling::CompileCommand &command) {
  const std::string extension = StringRef(command.Filename).rsplit('.').second.lower();
  return extension.starts_with('f') || extension == "s" || extension == "asm" || extension == "cu";
}

} // namespace

ScannedProgram scanSources(const std::string &buildDirectory, unsigned jobs) {
  StringRef directory = buildDirectory;
  directory.consume_back("compile_commands.json");
  std::string problem;
  const auto database = tooling::CompilationDatabase::loadFromDirectory(directory, problem);
  if (database == nullptr)
    throw Error("cannot read a compile_commands.json in " + buildDirectory +
                "; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and 'bear -- make' "
                "does for other builds\n" +
                StringRef(problem).rtrim().str());
  std::vector<tooling::CompileCommand> commands = database->getAllCompileCommands();
  ScannedProgram program{.otherFiles = std::erase_if(commands, isOtherLanguage)};

  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmParser();
  std::mutex mutex;
  std::unordered_set<std::uint64_t> seen;
  std::size_t done = 0;
  const bool isTerminal = llvm::sys::Process::StandardErrIsDisplayed();
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (const tooling::CompileCommand &command : commands)
    pool.async([&] {
      std::vector<Identity> found;
      const bool succeeded = scanFile(command, found);
      const std::scoped_lock lock(mutex);
      program.failedFiles += succeeded ? 0 : 1;
      for (Identity &identity : found)
        if (seen.insert(identity.function.id).second)
          program.functions.push_back(std::move(identity));
      ++done;
      llvm::errs() << '[' << done << '/' << commands.size() << "] " << baseName(command.Filename)
                   << (isTerminal ? "\033[K" : "")
                   << (isTerminal && done < commands.size() ? '\r' : '\n');
    });
  pool.wait();
  std::ranges::sort(program.functions, {}, [](const Identity &identity) {
    const Function &function = identity.function;
    return std::tie(function.file, function.line, function.signature);
  });
  return program;
}

} // namespace tickwood
