# Lays out the Unity package with this build's library, and packs it. Builds for several platforms can share one folder.
set(HANTEI_UNITY_FOLDER ${PROJECT_BINARY_DIR}/unity CACHE PATH "Where the Unity package is laid out")
configure_file(unity/package.json.in package.json @ONLY)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS unity/*)
set(library hantei)
if(CMAKE_SYSTEM_NAME STREQUAL "iOS")
  set(library hantei_static)
endif()

add_custom_command(
  OUTPUT unity.stamp
  BYPRODUCTS ${HANTEI_UNITY_FOLDER}/dev.hantei.core.tgz
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${HANTEI_UNITY_FOLDER} -DMANIFEST=${CMAKE_CURRENT_BINARY_DIR}/package.json
          -DLIBRARY=$<TARGET_FILE:${library}> -DSYSTEM=${CMAKE_SYSTEM_NAME} -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/unity/pack.cmake
  COMMAND ${CMAKE_COMMAND} -E touch unity.stamp
  DEPENDS ${library} ${sources} ${CMAKE_CURRENT_BINARY_DIR}/package.json ${PROJECT_SOURCE_DIR}/LICENSE
  COMMENT "Packing the Unity package")
add_custom_target(hantei-unity ALL DEPENDS unity.stamp)

set(HANTEI_GODOT "" CACHE FILEPATH "Godot 4.6 or later. With it, the target hantei-godot builds the add-on")
if(HANTEI_GODOT)
  add_subdirectory(godot)
endif()
