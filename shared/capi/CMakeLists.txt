hantei_library(capi
  SOURCES base.cpp client.cpp connection.cpp game.cpp geometry.cpp handles.cpp hooks.cpp host.cpp parts.cpp pose.cpp
          scene.cpp token.cpp verdict.cpp weapon.cpp
  PUBLIC hantei_client hantei_game_file hantei_host hantei_socket)
target_compile_definitions(hantei_capi PRIVATE HANTEI_BUILDING HANTEI_VERSION="${PROJECT_VERSION}")

# Both libraries are made from the same objects, so nothing is compiled twice.
add_library(hantei SHARED $<TARGET_OBJECTS:hantei_capi>)
target_link_libraries(hantei PRIVATE hantei_capi)
set_target_properties(hantei PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX)

hantei_objects_of(objects hantei_capi)
add_library(hantei_static STATIC program_heap.cpp ${objects})
set(system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER system_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
if(WIN32)
  list(APPEND system_libraries ws2_32)
endif()
target_link_libraries(hantei_static PRIVATE
  $<BUILD_INTERFACE:hantei_options> PkgConfig::sodium hwy::hwy ${system_libraries})
set_target_properties(hantei_static PROPERTIES
  EXPORT_NAME static OUTPUT_NAME $<IF:$<BOOL:${MSVC}>,hantei_static,hantei>
  HANTEI_SYSTEM_LIBRARIES "${system_libraries}")

add_library(hantei::hantei ALIAS hantei)
add_library(hantei::static ALIAS hantei_static)
foreach(library hantei hantei_static)
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/shared/include>)
endforeach()

# With a private copy of the C++ runtime, the library fits any engine's, and can have its own operator new.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Hidden visibility alone would still export the standard library.
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_sources(hantei PRIVATE old_glibc.cpp own_heap.cpp)
  target_link_options(hantei PRIVATE -static-libstdc++ LINKER:--version-script=${exports} LINKER:--gc-sections)
  set_target_properties(hantei PROPERTIES LINK_DEPENDS ${exports})
elseif(MINGW)
  target_sources(hantei PRIVATE own_heap.cpp)
  target_link_options(hantei PRIVATE -static LINKER:--gc-sections)
  set_target_properties(hantei PROPERTIES PREFIX "")
else()
  target_sources(hantei PRIVATE program_heap.cpp)
endif()
