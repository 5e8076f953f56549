find_package(GTest REQUIRED)

tickwood_sources(sources unit/*.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE tickwood-common GTest::gmock_main)
add_test(NAME unit COMMAND unit-tests)
