add_executable(reencode reencode.cpp)
target_link_libraries(reencode PRIVATE hantei_files hantei_game_file hantei_wire)
hantei_reuse(reencode common)
set_target_properties(reencode PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Each guard holds this build to the folder of every release, and shows that it fails on a deliberate break.
file(GLOB releases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} [0-9]*)
set(guards abi names schemas files reports)
find_program(HANTEI_MCS mcs)
if(HANTEI_MCS)
  list(APPEND guards csharp)
endif()
foreach(release IN LISTS releases)
  foreach(guard IN LISTS guards)
    add_test(NAME compat_${release}_${guard}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${guard}.sh ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${release})
    set_tests_properties(compat_${release}_${guard} PROPERTIES ENVIRONMENT FLATC=${HANTEI_FLATC} TIMEOUT 300)
  endforeach()
endforeach()
