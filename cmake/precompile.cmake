# With HANTEI_PRECOMPILE, the standard headers are parsed once, which halves the time of a build. That can hide a
# missing #include, which the builds of `./run verify` then find.

# hantei_precompiled(<name> <header>... [LIBRARIES ...]): a set of headers for other targets to reuse.
function(hantei_precompiled name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES")
  if(HANTEI_PRECOMPILE)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(precompiled_${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(precompiled_${name} PRIVATE hantei_options glm::glm ${arg_LIBRARIES})
    # In angle brackets CMake adds no absolute path, which would keep two checkouts from sharing a cache.
    target_precompile_headers(precompiled_${name} PRIVATE <cmake/precompiled.hpp> ${arg_UNPARSED_ARGUMENTS})
  endif()
endfunction()

# hantei_reuse(<target> <name>): the target takes that set, unless some of it is C.
function(hantei_reuse target name)
  get_target_property(sources ${target} SOURCES)
  if(HANTEI_PRECOMPILE AND NOT sources MATCHES "\\.c(;|$)")
    set_target_properties(${target} PROPERTIES PRECOMPILE_HEADERS_REUSE_FROM precompiled_${name})
  endif()
endfunction()

if(HANTEI_PRECOMPILE)
  # A program must be compiled as a library is, and ccache must be able to tell that nothing has changed.
  set(CMAKE_CXX_COMPILE_OPTIONS_PIE ${CMAKE_CXX_COMPILE_OPTIONS_PIC})
  target_compile_options(hantei_options INTERFACE
    $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
    "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
hantei_precompiled(common)
