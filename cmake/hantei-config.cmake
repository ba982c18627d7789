# find_package(hantei) gives hantei::hantei, the shared library, which needs no other package.
# find_package(hantei COMPONENTS static) adds hantei::static, which needs libsodium and Highway.
include(${CMAKE_CURRENT_LIST_DIR}/hantei-targets.cmake)

foreach(hantei_component IN LISTS hantei_FIND_COMPONENTS)
  if(hantei_component STREQUAL "static")
    include(CMakeFindDependencyMacro)
    find_dependency(hwy)
    find_dependency(PkgConfig)
    pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
    include(${CMAKE_CURRENT_LIST_DIR}/hantei-static-targets.cmake)
    set(hantei_static_FOUND TRUE)
  elseif(hantei_FIND_REQUIRED_${hantei_component})
    set(hantei_FOUND FALSE)
    set(hantei_NOT_FOUND_MESSAGE "There is no component '${hantei_component}'. The only one is 'static'.")
  endif()
endforeach()
