# What has no I/O.
hantei_library(shard
  SOURCES core/room.cpp core/room_runner.cpp core/roster.cpp core/shard.cpp core/standalone_host.cpp
          core/stopped_shots.cpp
  PUBLIC hantei_net)
hantei_library(policies SOURCES agones/policy.cpp runtime/game_catalog.cpp runtime/match_placer.cpp PUBLIC hantei_game)

hantei_library(archive
  SOURCES recording/archive.cpp recording/archive_writer.cpp recording/record_folder.cpp
  PUBLIC hantei_recorder hantei_recording Threads::Threads)
hantei_library(worker
  SOURCES runtime/shard_log.cpp runtime/worker.cpp
  PUBLIC hantei_shard hantei_socket
  PRIVATE hantei_asio spdlog::spdlog)
# GCC warns that ThreadSanitizer cannot see Asio's fences. That could only make it report more.
target_compile_options(hantei_worker PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)

add_executable(hantei-server
  admin/admin.cpp admin/call.cpp admin/downloads.cpp admin/matches.cpp admin/metrics.cpp admin/tokens.cpp
  agones/agent.cpp agones/http_client.cpp admin/connection_table.cpp admin/http_server.cpp
  runtime/descriptor_budget.cpp runtime/heap.cpp runtime/log.cpp runtime/server_files.cpp runtime/service.cpp
  runtime/settings.cpp runtime/supervisor.cpp main.cpp)
hantei_reuse(hantei-server common)
target_compile_definitions(hantei-server PRIVATE HANTEI_VERSION="${PROJECT_VERSION}")
target_link_libraries(hantei-server PRIVATE
  hantei_archive hantei_builtin_game hantei_key_file hantei_claims_request hantei_policies hantei_text hantei_worker
  hantei_tcp_listener CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::curl PkgConfig::microhttpd
  PkgConfig::prometheus PkgConfig::sodium spdlog::spdlog)
