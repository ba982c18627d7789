# The parts that need no client, host or server.
hantei_library(sim_parts
  SOURCES motion/circuit.cpp motion/clip.cpp motion/ground.cpp motion/nav_grid.cpp motion/puppet.cpp
          motion/recording.cpp motion/stance.cpp motion/walker.cpp net/link.cpp net/trace.cpp
          oracle/blade.cpp oracle/cuts.cpp
          oracle/blast.cpp oracle/bounce.cpp oracle/bullet.cpp oracle/figure.cpp oracle/flight.cpp oracle/hazard.cpp
          oracle/interruption.cpp oracle/mount.cpp oracle/opaque_faces.cpp oracle/oracle.cpp oracle/pellet.cpp
          oracle/projectile.cpp oracle/screen.cpp oracle/shot.cpp oracle/sight.cpp oracle/solids.cpp oracle/stacks.cpp
          oracle/sweep.cpp oracle/swing.cpp oracle/thickness.cpp
  PUBLIC hantei_model hantei_game fmt::fmt
  PRIVATE hantei_assets hantei_files)

# Bots and hosts use libhantei as a game does. The shard is for virtual runs, and the client's inner parts
# are for cheaters.
hantei_library(sim
  SOURCES cheat/attack_forger.cpp cheat/cheater.cpp cheat/lag_faker.cpp cheat/modified_client.cpp
          match/dodge_meter.cpp match/dodger.cpp match/enemy.cpp
          match/actor.cpp match/aim.cpp match/bot.cpp match/crates.cpp match/fighter.cpp match/foreign_bot.cpp
          match/host.cpp match/ledger.cpp match/match.cpp match/peer.cpp match/player.cpp match/sight_meter.cpp
          match/stage.cpp match/throw.cpp match/witness.cpp match/wounds.cpp
          motion/performer.cpp net/server_process.cpp net/udp_network.cpp net/virtual_network.cpp
          report/json.cpp report/plot.cpp report/ramp_page.cpp report/report.cpp report/summary.cpp
          behaviours.cpp director.cpp ramp.cpp scenario.cpp simulate.cpp record_output.cpp
  PUBLIC hantei hantei_character hantei_recording hantei_sim_parts hantei_session
  PRIVATE hantei_assets hantei_builtin_game hantei_client hantei_claims hantei_fit hantei_key_file hantei_shard
          hantei_socket nlohmann_json::nlohmann_json Threads::Threads)

add_executable(hantei-sim main.cpp)
target_link_libraries(hantei-sim PRIVATE hantei_sim hantei_command_line hantei_files)
add_dependencies(hantei-sim hantei-server)
