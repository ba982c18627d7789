hantei_tests(sim_parts DATA
  SOURCES link_test.cpp motion_test.cpp nav_grid_test.cpp oracle_test.cpp projectile_oracle_test.cpp sight_test.cpp
          weapon_keys_test.cpp
  LIBRARIES hantei_sim_parts hantei_builtin_game hantei_files)

hantei_tests(sim_matches DATA
  SOURCES behaviours_test.cpp cheats_test.cpp ledger_test.cpp load_test.cpp matches_test.cpp melee_test.cpp
          sight_meter_test.cpp
          snapshots_test.cpp weapons_test.cpp
  LIBRARIES hantei_sim hantei_builtin_game hantei_toml hantei_test_arena_toml)
target_compile_definitions(test_sim_matches PRIVATE HANTEI_SERVER_PROGRAM="$<TARGET_FILE:hantei-server>")
add_dependencies(test_sim_matches hantei-server)

add_test(NAME sim_command_line COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_line.sh $<TARGET_FILE:hantei-sim>)
