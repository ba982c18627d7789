cmake_minimum_required(VERSION 3.21)
project(hantei VERSION 0.1.0 DESCRIPTION "Authoritative hit validation" LANGUAGES C CXX)

option(HANTEI_BUILD_PROGRAMS "Build the server, the simulator and the tools" ${PROJECT_IS_TOP_LEVEL})
option(HANTEI_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HANTEI_BUILD_BENCH "Build hantei-bench, which needs the peers it is measured against" OFF)
option(HANTEI_INSTALL "Add the rules for cmake --install and CPack" ${PROJECT_IS_TOP_LEVEL})
option(HANTEI_WERROR "Treat warnings as errors" OFF)
set(HANTEI_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(cmake/targets.cmake)
include(cmake/dependencies.cmake)
include(cmake/schemas.cmake)

add_subdirectory(protocol)
add_subdirectory(shared)

if(HANTEI_BUILD_PROGRAMS)
  add_subdirectory(tools)
  add_subdirectory(games)
  add_subdirectory(server)
  add_subdirectory(client-sim)
endif()

if(HANTEI_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  if(HANTEI_BUILD_PROGRAMS)
    add_subdirectory(tests)
  else()
    # What can be run on a platform that has the library alone.
    add_subdirectory(tests/golden)
  endif()
endif()

if(HANTEI_INSTALL)
  include(cmake/install.cmake)
endif()
