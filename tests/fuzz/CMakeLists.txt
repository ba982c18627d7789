hantei_library(fuzz SOURCES driver.cpp stage.cpp PUBLIC hantei_builtin_game hantei_files hantei_wire)
add_custom_target(fuzzers)

# hantei_fuzzer(<name> <library>...): the program fuzz_<name>, from <name>_fuzz.cpp. With the fuzz preset it is
# a libFuzzer target; otherwise it is a test that plays its seeds.
function(hantei_fuzzer name)
  add_executable(fuzz_${name} ${name}_fuzz.cpp)
  target_link_libraries(fuzz_${name} PRIVATE hantei_fuzz ${ARGN})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  hantei_reuse(fuzz_${name} common)
  add_dependencies(fuzzers fuzz_${name})
  if(HANTEI_SANITIZE MATCHES "fuzzer")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_sources(fuzz_${name} PRIVATE main.cpp)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name})
  endif()
endfunction()

hantei_fuzzer(client hantei_host)
hantei_fuzzer(datagram hantei_session)
hantei_fuzzer(game hantei_match hantei_toml)
hantei_fuzzer(recording hantei_replay)
hantei_fuzzer(server hantei_shard)
