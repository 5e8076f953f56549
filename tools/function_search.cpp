#include "tools/function_search.h"

#include "common/analysis/queries.h"
#include "common/filter/matcher.h"
#include "common/text/error.h"
#include "common/text/text.h"

#include <algorithm>
#include <array>

namespace tickwood {

std::vector<FunctionIndex> findFunctions(const FunctionTable &functions, const std::string &name) {
  const std::array rules{Rule{.pattern{.text = name}}, Rule{.pattern{.text = "*::" + name}}};
  const RuleMatcher matcher(rules, "/");
  std::vector<FunctionIndex> found;
  for (FunctionIndex index = 0; index < functions.size(); ++index)
    if (const Function &function = functions[index];
        !matcher.matches({function.name, function.signature, function.symbol, function.file})
             .empty())
      found.push_back(index);
  return found;
}

std::vector<FunctionIndex> findCalledFunctions(const Profile &profile, const std::string &name) {
  std::vector<FunctionIndex> called = calledFunctions(profile.functions, profile.totals.tree);
  std::ranges::sort(called);
  std::vector<FunctionIndex> found = findFunctions(profile.functions, name);
  std::erase_if(
      found, [&](FunctionIndex function) { return !std::ranges::binary_search(called, function); });
  if (found.empty())
    throw Error("no function that was called matches '" + printable(name) +
                "'; tickwood report --why NAME says why");
  return found;
}

} // namespace tickwood
