# How every Hantei target is compiled.

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
  find_program(HANTEI_CCACHE ccache)
  if(HANTEI_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Relative paths let two checkouts share one cache.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
        CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${HANTEI_CCACHE})
  endif()
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_library(hantei_options INTERFACE)
target_include_directories(hantei_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shared/include)
if(MSVC)
  target_compile_options(hantei_options INTERFACE /W4 /fp:strict)
else()
  # A fused multiply-add rounds once instead of twice, so it would give other bits on other CPUs.
  target_compile_options(hantei_options INTERFACE
    -ffp-contract=off -fno-fast-math -fno-math-errno
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers
    $<$<BOOL:${HANTEI_WERROR}>:-Werror>)
endif()
if(HANTEI_SANITIZE)
  target_compile_options(hantei_options INTERFACE
    -fsanitize=${HANTEI_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_compile_definitions(hantei_options INTERFACE _GLIBCXX_ASSERTIONS)
  target_link_options(hantei_options INTERFACE -fsanitize=${HANTEI_SANITIZE})
endif()

# hantei_library(<name> SOURCES ... [PUBLIC ...] [PRIVATE ...]): the internal static library hantei_<name>.
function(hantei_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(hantei_${name} STATIC ${arg_SOURCES})
  target_link_libraries(hantei_${name} PUBLIC hantei_options ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  hantei_reuse(hantei_${name} common)
endfunction()

# hantei_keep_scalar(<source>...): stops the compiler from pairing two of a vector's three components. In a
# long chain of doubles the shuffles cost more than the pairs save. The results are the same either way.
function(hantei_keep_scalar)
  if(NOT MSVC)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
  endif()
endfunction()

# hantei_objects_of(<variable> <library>): the object files of an internal library and of all those that it links.
function(hantei_objects_of variable library)
  set(waiting ${library})
  set(objects)
  while(waiting)
    list(POP_FRONT waiting next)
    if(NOT next MATCHES "^hantei_" OR "$<TARGET_OBJECTS:${next}>" IN_LIST objects)
      continue()
    endif()
    get_target_property(type ${next} TYPE)
    if(type STREQUAL "STATIC_LIBRARY")
      list(APPEND objects "$<TARGET_OBJECTS:${next}>")
      get_target_property(linked ${next} LINK_LIBRARIES)
      list(APPEND waiting ${linked})
    endif()
  endwhile()
  set(${variable} ${objects} PARENT_SCOPE)
endfunction()

# hantei_lint_only(<name> SOURCES ... ): sources that only other platforms or options use. Nothing builds them,
# but they get a compile command, which the lint needs.
function(hantei_lint_only name)
  hantei_library(${name} ${ARGN})
  set_target_properties(hantei_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
endfunction()
