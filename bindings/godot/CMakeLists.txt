# Builds the GDExtension, and lays the add-on out in godot/addons/hantei of the build folder.
set(addon ${PROJECT_BINARY_DIR}/godot/addons/hantei)

add_custom_command(OUTPUT gdextension_interface.h
  COMMAND ${HANTEI_GODOT} --headless --quiet --dump-gdextension-interface
  COMMENT "Asking Godot for its GDExtension header")
add_custom_target(hantei_godot_header DEPENDS gdextension_interface.h)

add_library(hantei_godot MODULE EXCLUDE_FROM_ALL
  native/combat_methods.cpp native/describe.cpp native/extension.cpp native/match_methods.cpp native/read.cpp
  native/scene_methods.cpp native/variant.cpp)
add_dependencies(hantei_godot hantei_godot_header)
target_include_directories(hantei_godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(hantei_godot PRIVATE hantei_options hantei::hantei glm::glm)
set_target_properties(hantei_godot PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)

add_custom_target(hantei-godot
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/addons/hantei ${addon}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${addon}/bin
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${addon}
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:hantei_godot> $<TARGET_SONAME_FILE:hantei> ${addon}/bin
  DEPENDS hantei_godot
  COMMENT "Laying out the Godot add-on")
