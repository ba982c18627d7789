hantei_library(shard
  SOURCES room.cpp room_standalone.cpp shard.cpp
  PUBLIC hantei_link hantei_recorder hantei_session)
hantei_library(archive
  SOURCES archive.cpp record_folder.cpp
  PUBLIC hantei_recorder hantei_recording Threads::Threads
  PRIVATE hantei_game_file)

add_executable(hantei-server main.cpp settings.cpp shard_log.cpp udp_shell.cpp)
target_compile_definitions(hantei-server PRIVATE HANTEI_VERSION="${PROJECT_VERSION}")
target_link_libraries(hantei-server PRIVATE
  hantei_archive hantei_asio hantei_builtin_game hantei_files hantei_shard hantei_socket
  CLI11::CLI11 spdlog::spdlog)
