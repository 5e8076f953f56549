find_package(GTest REQUIRED)

tickwood_sources(sources unit/*.cpp)
if(TICKWOOD_RUNTIME_ONLY)
  list(FILTER sources EXCLUDE REGEX "/tools_test\\.cpp$")
endif()
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE tickwood-common $<TARGET_NAME_IF_EXISTS:tickwood-tools>
                                         GTest::gmock_main)
add_test(NAME unit COMMAND unit-tests)
