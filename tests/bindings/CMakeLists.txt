add_test(NAME binding_calls COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/calls.sh)

# Mono cannot load a library that was built with a sanitizer.
if(HANTEI_SANITIZE)
  return()
endif()
find_program(HANTEI_MCS mcs)
if(NOT HANTEI_MCS)
  message(STATUS "Mono was not found, so the C# binding is not tested")
  return()
endif()

# hantei_csharp(<output> SOURCES ... [FLAGS ...])
function(hantei_csharp output)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;FLAGS")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  if(output MATCHES "exe$")
    set(binding ${CMAKE_CURRENT_BINARY_DIR}/Hantei.dll)
    list(APPEND arg_FLAGS -reference:${binding})
  endif()
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${HANTEI_MCS} -warnaserror -optimize -out:${output} ${arg_FLAGS} ${arg_SOURCES}
    DEPENDS ${arg_SOURCES} ${binding})
endfunction()

file(GLOB_RECURSE runtime CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/bindings/unity/Runtime/*.cs)
set(as_unity -target:library -unsafe -define:UNITY_5_3_OR_NEWER)
hantei_csharp(Hantei.dll SOURCES ${runtime} tests/bindings/UnityEngine.cs FLAGS ${as_unity})
# Mono prefers the Hantei.dll that lies beside a program.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ios)
hantei_csharp(ios/Hantei.dll SOURCES ${runtime} tests/bindings/UnityEngine.cs FLAGS ${as_unity} -define:UNITY_IOS)
add_custom_command(OUTPUT ios/IosTests.exe COMMAND ${CMAKE_COMMAND} -E copy BindingTests.exe ios/IosTests.exe
                   DEPENDS BindingTests.exe ${CMAKE_CURRENT_BINARY_DIR}/ios/Hantei.dll)
hantei_csharp(Layouts.exe SOURCES tests/bindings/Layouts.cs)
hantei_csharp(BindingTests.exe SOURCES tests/bindings/BindingTests.cs tests/bindings/Checks.cs)
hantei_csharp(ComponentTests.exe
              SOURCES tests/bindings/ComponentTests.cs tests/bindings/Checks.cs tests/bindings/UnityScene.cs)
hantei_csharp(PredictingClient.exe SOURCES examples/csharp/PredictingClient.cs)
hantei_csharp(SidecarHost.exe SOURCES examples/csharp/SidecarHost.cs)
add_custom_target(test_csharp ALL
  DEPENDS Layouts.exe BindingTests.exe ios/IosTests.exe ComponentTests.exe PredictingClient.exe SidecarHost.exe)
add_dependencies(test_csharp hantei_parts_game)

set(mono env LD_LIBRARY_PATH=$<TARGET_FILE_DIR:hantei> mono)
set(with_server ${PROJECT_SOURCE_DIR}/tests/system/examples/with_server.sh ${PROJECT_BINARY_DIR})
add_test(NAME csharp_layouts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layouts.sh Layouts.exe ${CMAKE_C_COMPILER})
set(games ${PROJECT_BINARY_DIR}/share/hantei/arena.hgame ${PROJECT_BINARY_DIR}/tests/parts.hgame)
add_test(NAME csharp_binding COMMAND ${mono} BindingTests.exe ${games})
add_test(NAME csharp_ios COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ios.sh $<TARGET_FILE:hantei> mono ios/IosTests.exe ${games})
add_test(NAME csharp_components COMMAND ${with_server} dev ${mono} ComponentTests.exe)
add_test(NAME example_csharp_client COMMAND ${with_server} player ${mono} PredictingClient.exe)
add_test(NAME example_csharp_host COMMAND ${with_server} sidecar ${mono} SidecarHost.exe)
