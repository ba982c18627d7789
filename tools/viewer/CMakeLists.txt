option(HANTEI_BUILD_VIEWER "Bundle the page of `hantei view`, if npm is found" ON)
find_program(HANTEI_NODE node)
find_program(HANTEI_NPM npm)
find_package(ZLIB REQUIRED)

if(HANTEI_BUILD_VIEWER AND HANTEI_NODE AND HANTEI_NPM)
  set(template ${CMAKE_CURRENT_BINARY_DIR}/template.cpp)
  set(HANTEI_HAS_PAGE ON CACHE INTERNAL "")
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
  add_custom_command(
    OUTPUT ${template}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/npm.sh ${CMAKE_CURRENT_SOURCE_DIR} build ${template}
    DEPENDS ${page_sources} build.js package-lock.json
    COMMENT "Bundling the viewer's page"
    VERBATIM)
else()
  message(STATUS "The viewer's page is left out, so `hantei view` will only say what it needs")
  set(template export/no_template.cpp)
  set(HANTEI_HAS_PAGE OFF CACHE INTERNAL "")
endif()

hantei_library(viewer
  SOURCES export/attack_sketch.cpp export/encode.cpp export/html.cpp export/level_page.cpp export/match_page.cpp
          export/move_page.cpp export/rig_page.cpp export/sweep_sketch.cpp export/table.cpp export/tracks.cpp
          export/wording.cpp ${template}
  PUBLIC hantei_character hantei_replay
  PRIVATE hantei_fit nlohmann_json::nlohmann_json PkgConfig::sodium ZLIB::ZLIB)
hantei_lint_only(no_page SOURCES export/no_template.cpp)
