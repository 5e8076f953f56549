#include "runtime/state/function_registry.h"

#include "common/filter/scopes.h"
#include "common/text/hash.h"
#include "common/text/name_forms.h"
#include "runtime/state/observer.h"

#include <algorithm>
#include <atomic>

namespace tickwood::runtime {
namespace {

/// Only bodies have cells, and those need small keys.
constexpr Key firstKeyWithoutCells = 1 << 30;

Function named(FunctionKind kind, std::string_view name) {
  const std::string text(name);
  return {.id = stableHash(name, static_cast<std::uint64_t>(kind)),
          .name = text,
          .signature = text,
          .symbol = text,
          .kind = kind,
          .hooked = true,
          .stage = kind == FunctionKind::Stage ? text : ""};
}

Function describe(const abi::FunctionRecord &record) {
  const std::string_view name(record.signature.from(&record) + record.nameStart, record.nameSize);
  if (record.id == 0)
    return named(record.kind, name);
  const std::string_view labels = record.labels.distance != 0 ? record.labels.from(&record) : "\n";
  const std::size_t split = labels.find('\n');
  const bool isFolded = (record.flags & abi::Folded) != 0;
  return {.id = record.id,
          .name = std::string(name),
          .signature = record.signature.from(&record),
          .symbol = record.symbol.from(&record),
          .file = record.file.from(&record),
          .line = record.line,
          .kind = record.kind,
          .hooked = !isFolded,
          .folded = isFolded,
          .stage = std::string(labels.substr(0, split)),
          .eventClass = std::string(labels.substr(split + 1)),
          .hidden = (record.flags & abi::Hidden) != 0,
          .fingerprint = record.fingerprint};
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

template <typename Element>
std::uint64_t hashOf(const std::vector<Element> &elements, std::uint64_t seed) {
  return stableHash(
      {reinterpret_cast<const char *>(elements.data()), elements.size() * sizeof(Element)}, seed);
}

std::uint64_t hashOf(const BodyLayout &layout, std::uint64_t seed) {
  std::vector<std::uint32_t> copies;
  for (const auto &[routine, caller] : layout.copies)
    copies.insert(copies.end(), {routine->key, caller});
  return hashOf(copies,
                hashOf(layout.terms, hashOf(layout.copyOfSite, seed + layout.counterCount)));
}

} // namespace

bool isNamed(const Function &function, std::string_view name) {
  return function.name == name || function.signature == name || shortName(function.name) == name;
}

FunctionRegistry::FunctionRegistry() : bodies{nullptr} {
  for (const std::string_view name : std::initializer_list<std::string_view>{
           "[paths past the cap]", "[off]", pausedName, "[blocked, not placed]"})
    use(named(FunctionKind::Placeholder, name), 0);
}

FunctionIndex FunctionRegistry::use(Function function, std::uint8_t flags) {
  Verdict verdict;
  bool isMark = (flags & abi::IsMark) != 0;
  if (runFilter && isEvent(function)) {
    verdict.isFilteredOut = !runFilter->keeps(subjectOf(function));
    Declarations declared = runFilter->declarations(subjectOf(function));
    isMark |= declared.isMark;
    declare(function, std::move(declared));
  }
  verdict.isLandmark = isMark || (flags & abi::KeepsArguments) != 0 || !function.stage.empty();
  const FunctionIndex index = used.add(std::move(function));
  if (index == verdicts.size()) {
    verdicts.push_back(verdict);
    notify(&Observer::functionAdded, index, used[index], isMark);
  }
  return index;
}

FunctionIndex FunctionRegistry::use(const abi::FunctionRecord &record) {
  if (const auto known = usedRecords.find(&record); known != usedRecords.end())
    return known->second;
  const FunctionIndex index = use(describe(record), record.flags);
  return usedRecords[&record] = index;
}

Routine &FunctionRegistry::addRoutine(Routine::Kind kind, FunctionIndex function) {
  Routine &routine = routines.emplace_back();
  routine.key = kind == Routine::Body ? bodies.size() : firstKeyWithoutCells + routines.size();
  routine.function = function;
  routine.kind = kind;
  routine.functionKind = used[function].kind;
  routine.isLandmark = verdicts[function].isLandmark;
  routine.isOff = isOff(function);
  if (kind == Routine::Body)
    bodies.push_back(&routine);
  return routine;
}

const Routine &FunctionRegistry::copyOf(const abi::FunctionRecord &record) {
  const FunctionIndex function = use(record);
  if (verdicts[function].copy == nullptr)
    verdicts[function].copy = &addRoutine(Routine::Copy, function);
  return *verdicts[function].copy;
}

const Routine &FunctionRegistry::scopeNamed(FunctionKind kind, std::string_view name) {
  const FunctionIndex function = use(named(kind, name), 0);
  if (verdicts[function].scope == nullptr)
    verdicts[function].scope = &addRoutine(Routine::Scope, function);
  return *verdicts[function].scope;
}

BodyLayout FunctionRegistry::readLayout(const abi::Layout *layout) {
  if (layout == nullptr)
    return {};
  BodyLayout result{.copies{{&rootRoutine, 0}},
                    .terms{layout->terms().begin(), layout->terms().end()},
                    .copyOfSite{layout->sites().begin(), layout->sites().end()},
                    .counterCount = layout->counterCount,
                    .singleCounterCount = layout->singleCounterCount};
  for (const abi::Copy &copy : layout->copies().subspan(1))
    result.copies.push_back({&copyOf(*copy.function.from(&copy)), copy.caller});
  return result;
}

const Routine &FunctionRegistry::bodyOf(abi::Descriptor &descriptor, std::uintptr_t code) {
  if (descriptor.key != 0)
    return *bodies[descriptor.key];
  const abi::FunctionRecord *record = descriptor.function.from(&descriptor);
  const FunctionIndex function = record != nullptr ? use(*record) : unnamedFunction;
  BodyLayout layout = readLayout(descriptor.layout.from(&descriptor));
  AddressRange range;
  std::uint64_t place = 0;
  for (const auto &[records, object] : loaded)
    if (object.segmentAt(code) != nullptr) {
      range = object.functionAt(code);
      place = range.start - object.bias;
    }

  Variants &own = variants[{function, hashOf(layout, place)}];
  if (own.on == nullptr) {
    own.on = &addRoutine(Routine::Body, function);
    own.on->layout = std::move(layout);
    own.on->isWait = record != nullptr && (record->flags & abi::Waits) != 0;
  }
  own.on->code = range;
  setKey(bindings.emplace_back(Binding{&descriptor, &own}));
  return *bodies[descriptor.key];
}

bool FunctionRegistry::isOff(FunctionIndex index) const {
  const Function &function = used[index];
  const auto namesIt = [&](const std::string &name) { return isNamed(function, name); };
  return verdicts[index].isFilteredOut ||
         (isEvent(function) &&
          (std::ranges::any_of(inactiveEvents, namesIt) ||
           (!inactiveClasses.empty() &&
            inactiveClasses.contains(function.eventClass.empty() ? defaultClass(function.name)
                                                                 : function.eventClass))));
}

void FunctionRegistry::setKey(const Binding &binding) {
  auto &[on, off] = *binding.variants;
  const bool isOn = !isOff(on->function);
  if (!isOn && off == nullptr) {
    off = &addRoutine(Routine::Body, unnamedFunction);
    off->layout = on->layout;
    off->code = on->code;
  }
  const Key key = (isOn ? on : off)->key;
  std::atomic_ref(binding.descriptor->key) = key;
  std::atomic_ref(binding.descriptor->cellOffset) = CellTable::offsetOf(key);
}

std::vector<const Routine *> FunctionRegistry::setActive(Names &inactive, std::string_view name,
                                                         bool isActive) {
  std::vector<const Routine *> switched;
  if (isActive ? inactive.erase(std::string(name)) == 0 : !inactive.emplace(name).second)
    return switched;
  for (const Binding &binding : bindings)
    setKey(binding);
  for (Routine &routine : routines)
    if (routine.kind != Routine::Body && routine.isOff != isOff(routine.function)) {
      routine.isOff = !routine.isOff;
      if (routine.kind == Routine::Copy)
        switched.push_back(&routine);
    }
  return switched;
}

std::vector<const Routine *> FunctionRegistry::setEventActive(std::string_view name,
                                                              bool isActive) {
  return setActive(inactiveEvents, name, isActive);
}

std::vector<const Routine *> FunctionRegistry::setClassActive(std::string_view name,
                                                              bool isActive) {
  return setActive(inactiveClasses, name, isActive);
}

void FunctionRegistry::unload(Records records) {
  const auto gone = std::ranges::find(loaded, records.data(),
                                      [](const Loaded &entry) { return entry.records.data(); });
  // The executable stays, and destructors of libraries may still call it.
  if (gone == loaded.end() || gone->object.name.empty())
    return;
  for (const abi::FunctionRecord &record : records)
    if (usedRecords.erase(&record) == 0)
      unloaded.add(describe(record));
  std::erase_if(bindings, [&](const Binding &binding) {
    return gone->object.segmentAt(reinterpret_cast<std::uintptr_t>(binding.descriptor)) != nullptr;
  });
  loaded.erase(gone);
}

std::string FunctionRegistry::stageOf(const LivePath *path) const {
  for (; path != nullptr; path = path->parent)
    if (const std::string &stage = used[path->routine->function].stage; !stage.empty())
      return stage;
  return {};
}

std::vector<std::string> FunctionRegistry::unmatchedRunRules(const FunctionTable &functions) const {
  if (!runFilter || runFilter->ruleCount() > abi::mostRulesTracked)
    return {};
  std::vector<bool> isMatched = runFilter->rulesThatNeedNoMatch();
  for (const Function &function : functions)
    for (const std::uint32_t rule : runFilter->matchingRules(subjectOf(function)))
      isMatched[rule] = true;
  std::vector<std::string> unmatched;
  for (std::uint32_t rule = 0; rule < isMatched.size(); ++rule)
    if (!isMatched[rule])
      unmatched.push_back(runFilter->describeRule(rule));
  return unmatched;
}

std::vector<std::string> FunctionRegistry::idleRunStages(const FunctionTable &functions) const {
  if (!runFilter)
    return {};
  std::map<std::string, bool> canBegin;
  for (const Function &function : functions)
    if (const std::string stage = runFilter->declarations(subjectOf(function)).stage;
        !stage.empty())
      canBegin[stage] |= function.hooked;
  std::vector<std::string> idle;
  for (const auto &[stage, can] : canBegin)
    if (!can)
      idle.push_back(stage);
  return idle;
}

FunctionTable FunctionRegistry::all() const {
  FunctionTable table = used;
  table.add(unloaded);
  for (const Loaded &entry : loaded)
    for (const abi::FunctionRecord &record : entry.records)
      if (!usedRecords.contains(&record))
        table.add(describe(record));
  return table;
}

} // namespace tickwood::runtime
