add_library(hantei SHARED
  base.cpp client.cpp connection.cpp game.cpp geometry.cpp host.cpp pose.cpp scene.cpp verdict.cpp)
add_library(hantei::hantei ALIAS hantei)
target_include_directories(hantei PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shared/include>)
target_compile_definitions(hantei PRIVATE HANTEI_BUILDING HANTEI_VERSION="${PROJECT_VERSION}")
target_link_libraries(hantei PRIVATE hantei_client hantei_files hantei_game_file hantei_socket)
set_target_properties(hantei PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility alone would still export the standard library's templates.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(hantei PRIVATE LINKER:--version-script=${exports})
  set_target_properties(hantei PROPERTIES LINK_DEPENDS ${exports})
endif()
