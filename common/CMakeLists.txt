# Only header-only libraries: this code is linked into the runtime, inside other people's programs.
find_package(fmt REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/writer.h REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

tickwood_sources(sources */*.cpp)
add_library(tickwood-common STATIC ${sources})
target_include_directories(tickwood-common SYSTEM PUBLIC ${PROTOZERO_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR}
                                                         ${XXHASH_INCLUDE_DIR})
target_link_libraries(tickwood-common PUBLIC fmt::fmt-header-only)
# These keep the locale code and the maths library out of the runtime.
target_compile_definitions(tickwood-common PUBLIC FMT_STATIC_THOUSANDS_SEPARATOR=44 FMT_USE_LOCALE=0)
target_compile_options(tickwood-common PUBLIC -fno-math-errno)
