find_package(embree REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)

add_executable(hantei-bench
  main.cpp race.cpp bullet_bench.cpp busy_machine.cpp capacity_bench.cpp frame_bench.cpp level_bench.cpp
  arena.cpp rewind_bench.cpp rewind_bullet.cpp rewind_embree.cpp rewind_scalar.cpp store_bench.cpp
  pair_bench.cpp props_bench.cpp server_bench.cpp sight_bench.cpp swing_bench.cpp
  load/echo.cpp load/floor.cpp load/load.cpp load/loopback.cpp load/mime.cpp load/script.cpp load/trial.cpp
  load/virtual_server.cpp)
add_dependencies(hantei-bench hantei-server)
hantei_reuse(hantei-bench common)
target_link_libraries(hantei-bench PRIVATE
  hantei hantei_builtin_game hantei_host hantei_judge hantei_shard hantei_sim hantei_socket hantei_test_levels
  hantei_test_walkers
  CLI11::CLI11 nlohmann_json::nlohmann_json embree PkgConfig::bullet PkgConfig::ode)
