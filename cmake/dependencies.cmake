# Every dependency comes from the system. Nothing is vendored or downloaded.

find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
find_package(hwy REQUIRED)

# Of GLM and FlatBuffers only the headers and the compiler are used, so a cross build needs no package of either.
find_package(glm QUIET)
if(NOT TARGET glm::glm)
  find_path(HANTEI_GLM_INCLUDE glm/glm.hpp REQUIRED)
  add_library(glm::glm INTERFACE IMPORTED)
  target_include_directories(glm::glm INTERFACE ${HANTEI_GLM_INCLUDE})
endif()
find_path(HANTEI_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED)
find_program(HANTEI_FLATC flatc REQUIRED)

if(HANTEI_BUILD_PROGRAMS)
  find_package(Threads REQUIRED)
  find_package(assimp REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(spdlog REQUIRED)
  find_package(tomlplusplus REQUIRED)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
  pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

  find_path(HANTEI_ASIO_INCLUDE asio.hpp REQUIRED)
  add_library(hantei_asio INTERFACE)
  target_include_directories(hantei_asio SYSTEM INTERFACE ${HANTEI_ASIO_INCLUDE})
  target_compile_definitions(hantei_asio INTERFACE ASIO_STANDALONE ASIO_NO_DEPRECATED)
  target_link_libraries(hantei_asio INTERFACE Threads::Threads)
endif()
