find_package(Catch2 REQUIRED)

# Assertions take far longer to optimise than to run.
add_library(hantei_test_options INTERFACE)
target_compile_options(hantei_test_options INTERFACE $<$<CONFIG:Release>:-O1>)

hantei_precompiled(tests <tests/support/catch.hpp> LIBRARIES Catch2::Catch2 hantei_test_options)
add_subdirectory(support)

# hantei_tests(<name> SOURCES ... LIBRARIES ... [DATA]): the program test_<name>. With DATA, its cases tagged
# [data] are a test of their own, which is reported as skipped unless HANTEI_TEST_DATA is set. The sanitizers
# leave out those tagged [long], which play many matches for their statistics.
function(hantei_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "DATA" "" "SOURCES;LIBRARIES")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE hantei_test_main hantei_test_options ${arg_LIBRARIES})
  hantei_reuse(test_${name} tests)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  set(cases "~[data]")
  if(HANTEI_SANITIZE)
    string(APPEND cases "~[long]")
  endif()
  add_test(NAME ${name} COMMAND test_${name} "${cases}")
  if(arg_DATA)
    add_test(NAME ${name}_data COMMAND test_${name} "[data]")
    set_tests_properties(${name}_data PROPERTIES SKIP_REGULAR_EXPRESSION "HANTEI_TEST_DATA is not set")
  endif()
endfunction()

# Every folder with a CMakeLists.txt is a suite. Those of unit tests mirror the source folders.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  if(NOT folder MATCHES "^support$|node_modules" AND (HANTEI_BUILD_BENCH OR NOT folder STREQUAL "bench"))
    add_subdirectory(${folder})
  endif()
endforeach()
