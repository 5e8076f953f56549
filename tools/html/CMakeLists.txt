# The page, with d3 and its licences, becomes one string in the library.
find_file(TICKWOOD_D3 d3.min.js PATHS /usr/share /usr/local/lib /usr/lib
          PATH_SUFFIXES nodejs/d3/dist node_modules/d3/dist DOC "dist/d3.min.js of d3 5")
if(NOT TICKWOOD_D3)
  message(FATAL_ERROR "HTML reports need d3. Install the package node-d3, or run "
                      "`npm install d3@5` and set TICKWOOD_D3 to its dist/d3.min.js.")
endif()
# The bundle holds modules that have notices of their own. npm and Debian keep them in these places.
cmake_path(SET modules NORMALIZE ${TICKWOOD_D3}/../../..)
file(GLOB licences ${modules}/d3*/LICENSE ${modules}/../doc/node-d3*/copyright)
if(NOT licences)
  message(FATAL_ERROR "Found no licence beside ${TICKWOOD_D3}, and every page must carry it.")
endif()

function(read_files variable)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}\n")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

tickwood_sources(scripts page/*.js)
read_files(SCRIPT ${TICKWOOD_D3} ${scripts})
read_files(LICENCES ${licences})
read_files(STYLE page/style.css)
read_files(page page/page.html)
string(CONFIGURE "${page}" PAGE @ONLY)
configure_file(page_text.cpp.in page_text.cpp @ONLY)

tickwood_sources(sources *.cpp)
add_library(tickwood-html STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page_text.cpp)
target_link_libraries(tickwood-html PUBLIC tickwood-common)
