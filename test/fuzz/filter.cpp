// Any bytes are either refused with an Error, or are a filter that can judge any function.

#include "common/filter/filter.h"

#include "common/text/error.h"

#include <tuple>

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  using namespace tickwood;
  const std::string_view text(data, size);
  Filter filter;
  try {
    filter = Filter::parse(text, "dir/fuzz.filter");
  } catch (const Error &) {
    return 0;
  }
  const std::string_view lastLine = text.substr(text.rfind('\n') + 1);
  for (const FilterSubject &subject :
       {FilterSubject{"main", "main", "main", "/src/a.c", "a.c"},
        FilterSubject{"ns::V<int>::operator[]", "ns::V<int>::operator[](int*) const",
                      "_ZNK2ns1VIiEixEPi", "/usr/include/v.h", "./a.cpp", true},
        FilterSubject{lastLine, lastLine, lastLine, "", ""}}) {
    std::ignore = filter.select(subject);
    std::ignore = filter.keeps(subject);
    std::ignore = filter.declarations(subject);
    for (const std::uint32_t rule : filter.matchingRules(subject))
      std::ignore = filter.describeRule(rule);
  }
  std::ignore = filter.warnings(false);
  return 0;
}
