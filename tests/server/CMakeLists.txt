hantei_tests(server
  SOURCES agones/policy_test.cpp core/faults_test.cpp core/late_ticks_test.cpp core/load_test.cpp
          core/migration_test.cpp core/operation_test.cpp core/parts_test.cpp core/roles_test.cpp
          core/snapshots_test.cpp core/stopped_shots_test.cpp
          recording/archive_test.cpp recording/record_folder_test.cpp runtime/game_catalog_test.cpp
          runtime/match_placer_test.cpp
  LIBRARIES hantei_archive hantei_files hantei_game_file hantei_policies hantei_replay hantei_test_allocations
            hantei_test_network)
