# Lays out the Unity package with this build's library. Builds for several platforms can share one folder.
set(HANTEI_UNITY_FOLDER ${PROJECT_BINARY_DIR}/unity CACHE PATH "Where the Unity package is laid out")
set(package ${HANTEI_UNITY_FOLDER}/dev.hantei.core)
set(plugins ${package}/Runtime/Plugins/${CMAKE_SYSTEM_NAME}/${CMAKE_SYSTEM_PROCESSOR})
configure_file(unity/package.json.in package.json @ONLY)

add_custom_target(hantei-unity ALL
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/unity/Runtime ${package}/Runtime
  COMMAND ${CMAKE_COMMAND} -E copy_if_different package.json ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${PROJECT_SOURCE_DIR}/LICENSE ${package}/LICENSE.md
  COMMAND ${CMAKE_COMMAND} -E make_directory ${plugins}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:hantei>
          ${plugins}/$<TARGET_FILE_PREFIX:hantei>hantei${CMAKE_SHARED_LIBRARY_SUFFIX}
  DEPENDS hantei
  COMMENT "Laying out the Unity package")

set(HANTEI_GODOT "" CACHE FILEPATH "Godot 4.6 or later. With it, the target hantei-godot builds the add-on")
if(HANTEI_GODOT)
  add_subdirectory(godot)
endif()
