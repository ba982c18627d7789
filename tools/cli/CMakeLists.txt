add_executable(hantei-cli
  bake.cpp command.cpp explain.cpp filter_flags.cpp inputs.cpp key.cpp main.cpp replay.cpp rig.cpp rig_flags.cpp rig_report.cpp
  token.cpp view.cpp)
hantei_reuse(hantei-cli common)
set_target_properties(hantei-cli PROPERTIES OUTPUT_NAME hantei)
target_compile_definitions(hantei-cli PRIVATE HANTEI_VERSION="${PROJECT_VERSION}")
target_link_libraries(hantei-cli PRIVATE
  hantei_assets hantei_builtin_game hantei_command_line hantei_fit hantei_key_file hantei_claims_request hantei_replay hantei_socket hantei_viewer
  nlohmann_json::nlohmann_json)
