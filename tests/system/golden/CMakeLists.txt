# The static library shares Highway's dispatcher and libsodium with the program, which can then choose its target
# and its randomness.
add_executable(hantei-golden golden_match.cpp main.cpp snapshot_hash.cpp snapshot_match.cpp)
target_link_libraries(hantei-golden PRIVATE hantei_message_schema hantei_options hantei_static hwy::hwy PkgConfig::sodium)
set_target_properties(hantei-golden PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

if(HANTEI_BUILD_PROGRAMS)
  set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.sh $<TARGET_FILE:hantei-golden>
            ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame)
  add_test(NAME golden_every_target COMMAND ${check} 2000 --every-target)
  if(NOT HANTEI_SANITIZE)
    add_test(NAME golden COMMAND ${check} 100000)
  endif()
endif()
