#include "runtime/state/function_registry.h"

#include "common/filter/scopes.h"
#include "common/text/hash.h"
#include "common/text/name_forms.h"
#include "runtime/trace/events.h"
#include "runtime/tree/cell_table.h"

#include <algorithm>
#include <atomic>

namespace tickwood::runtime {
namespace {

const char *textAt(const abi::Descriptor &descriptor, std::int32_t distance) {
  return reinterpret_cast<const char *>(&descriptor) + distance;
}

Function describe(const abi::Descriptor &descriptor) {
  const std::string_view name = nameOf(descriptor);
  const std::string_view labels =
      descriptor.labels != 0 ? textAt(descriptor, descriptor.labels) : "\n";
  const std::size_t split = labels.find('\n');
  return {.id = descriptor.id != 0 ? descriptor.id
                                   : stableHash(name, static_cast<std::uint64_t>(descriptor.kind)),
          .name = std::string(name),
          .signature = textAt(descriptor, descriptor.signature),
          .symbol = textAt(descriptor, descriptor.symbol),
          .file = textAt(descriptor, descriptor.file),
          .line = descriptor.line,
          .kind = descriptor.kind,
          .hooked = !descriptor.folded,
          .folded = descriptor.folded,
          .stage =
              std::string(descriptor.kind == FunctionKind::Stage ? name : labels.substr(0, split)),
          .eventClass = std::string(labels.substr(split + 1)),
          .hidden = (descriptor.flags & abi::Hidden) != 0};
}

FilterSubject subjectOf(const Function &function) {
  return {.name = function.name,
          .signature = function.signature,
          .symbol = function.symbol,
          .file = function.file,
          .unit = function.file,
          .eventClass = function.eventClass};
}

void declare(Function &function, Declarations declared) {
  if (!declared.stage.empty())
    function.stage = std::move(declared.stage);
  if (!declared.eventClass.empty())
    function.eventClass = std::move(declared.eventClass);
  function.hidden |= declared.hidden;
}

bool isEvent(const Function &function) {
  return function.kind != FunctionKind::Placeholder && function.kind != FunctionKind::Stage;
}

std::atomic_ref<Key> keyIn(abi::Descriptor &descriptor) { return std::atomic_ref(descriptor.key); }

void addUncalled(FunctionTable &table, FunctionRegistry::Binary binary) {
  for (abi::Descriptor &descriptor : binary)
    if (keyIn(descriptor) == 0)
      table.add(describe(descriptor));
}

} // namespace

bool isPaused(const LivePath *path) {
  while (path != nullptr && path->key != pausedKey)
    path = path->parent;
  return path != nullptr;
}

std::string_view nameOf(const abi::Descriptor &descriptor) {
  return {textAt(descriptor, descriptor.signature) + descriptor.nameStart, descriptor.nameSize};
}

bool isNamed(const Function &function, std::string_view name) {
  return function.name == name || function.signature == name || shortName(function.name) == name;
}

FunctionRegistry::FunctionRegistry() {
  for (const std::string_view name :
       std::initializer_list<std::string_view>{"[paths past the cap]", "[off]", pausedName})
    named(FunctionKind::Placeholder, name);
}

Key FunctionRegistry::keyOf(abi::Descriptor &descriptor) {
  if (keyIn(descriptor) != 0)
    return keyIn(descriptor);
  Function function = describe(descriptor);
  bool isFilteredOut = false;
  bool isMark = (descriptor.flags & abi::IsMark) != 0;
  if (runFilter && isEvent(function)) {
    isFilteredOut = !runFilter->keeps(subjectOf(function));
    Declarations declared = runFilter->declarations(subjectOf(function));
    isMark |= declared.isMark;
    declare(function, std::move(declared));
  }
  const FunctionIndex index = called.add(std::move(function));
  if (isMark || (descriptor.flags & abi::KeepsArguments) != 0 || !called[index].stage.empty())
    landmarks.insert(index + 1);
  tracing::defineFunction(index + 1, called[index], isMark);
  setKey(bindings.emplace_back(Binding{&descriptor, index, isFilteredOut}));
  return keyIn(descriptor);
}

void FunctionRegistry::setKey(const Binding &binding) const {
  const Function &function = called[binding.function];
  const auto namesIt = [&](const std::string &name) { return isNamed(function, name); };
  const bool isInactive =
      isEvent(function) &&
      (std::ranges::any_of(inactiveEvents, namesIt) ||
       (!inactiveClasses.empty() &&
        inactiveClasses.contains(function.eventClass.empty() ? defaultClass(function.name)
                                                             : function.eventClass)));
  const Key key = binding.isFilteredOut || isInactive ? offKey : binding.function + 1;
  keyIn(*binding.descriptor) = key;
  std::atomic_ref(binding.descriptor->cellOffset) = CellTable::offsetOf(key);
}

abi::Descriptor &FunctionRegistry::named(FunctionKind kind, std::string_view name) {
  if (const auto known = namedDescriptors.find({kind, name}); known != namedDescriptors.end())
    return *known->second;
  constexpr std::int32_t textStart = sizeof(abi::Descriptor);
  auto *block = new char[textStart + name.size() + 1]{};
  name.copy(block + textStart, name.size());
  auto *descriptor =
      new (block) abi::Descriptor{.signature = textStart,
                                  .symbol = textStart,
                                  .file = static_cast<std::int32_t>(textStart + name.size()),
                                  .nameSize = static_cast<std::uint32_t>(name.size()),
                                  .kind = kind};
  keyOf(*descriptor);
  return *(namedDescriptors[{kind, nameOf(*descriptor)}] = descriptor);
}

void FunctionRegistry::setActive(Names &inactive, std::string_view name, bool isActive) {
  if (isActive ? inactive.erase(std::string(name)) != 0 : inactive.emplace(name).second)
    for (const Binding &binding : bindings)
      setKey(binding);
}

void FunctionRegistry::setEventActive(std::string_view name, bool isActive) {
  setActive(inactiveEvents, name, isActive);
}

void FunctionRegistry::setClassActive(std::string_view name, bool isActive) {
  setActive(inactiveClasses, name, isActive);
}

void FunctionRegistry::unload(Binary binary) {
  addUncalled(unloaded, binary);
  std::erase_if(loaded, [&](Binary other) { return other.data() == binary.data(); });
  std::erase_if(bindings, [&](const Binding &binding) {
    return binding.descriptor >= binary.data() &&
           binding.descriptor < binary.data() + binary.size();
  });
}

std::string FunctionRegistry::stageOf(const LivePath *path) const {
  for (; path != nullptr && path->parent != nullptr; path = path->parent)
    if (const std::string &stage = called[indexOf(path->key)].stage; !stage.empty())
      return stage;
  return {};
}

std::vector<std::string> FunctionRegistry::unmatchedRunRules(const FunctionTable &functions) const {
  if (!runFilter || runFilter->ruleCount() > abi::mostRulesTracked)
    return {};
  std::vector<bool> isMatched(runFilter->ruleCount());
  for (const Function &function : functions)
    for (const std::uint32_t rule : runFilter->matchingRules(subjectOf(function)))
      isMatched[rule] = true;
  std::vector<std::string> unmatched;
  for (std::uint32_t rule = 0; rule < isMatched.size(); ++rule)
    if (!isMatched[rule])
      unmatched.push_back(runFilter->describeRule(rule));
  return unmatched;
}

FunctionTable FunctionRegistry::all() const {
  FunctionTable table = called;
  table.add(unloaded);
  for (const Binary binary : loaded)
    addUncalled(table, binary);
  return table;
}

} // namespace tickwood::runtime
