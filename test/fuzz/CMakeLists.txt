# Built only on request. docs/install.md says how to run them.
foreach(name profile filter trace)
  add_executable(fuzz-${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(fuzz-profile PRIVATE tickwood-tools)
target_link_libraries(fuzz-trace PRIVATE tickwood-timeline)
target_link_libraries(fuzz-filter PRIVATE tickwood-common)
