add_custom_target(hantei_schemas)

# hantei_schema(<name> [<included file>...] [FLAGS ...]): compiles <name>.fbs into the interface library
# hantei_<name>_schema, whose header is <hantei_schema/<name>_generated.h>.
function(hantei_schema name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FLAGS")
  set(root ${PROJECT_BINARY_DIR}/generated)
  set(header ${root}/hantei_schema/${name}_generated.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${HANTEI_FLATC} --cpp --cpp-std c++17 --scoped-enums --require-explicit-ids ${arg_FLAGS}
            -o ${root}/hantei_schema ${CMAKE_CURRENT_SOURCE_DIR}/${name}.fbs
    DEPENDS ${name}.fbs ${arg_UNPARSED_ARGUMENTS}
    COMMENT "Compiling ${name}.fbs")
  add_library(hantei_${name}_schema INTERFACE ${header})
  target_include_directories(hantei_${name}_schema SYSTEM INTERFACE ${root} ${HANTEI_FLATBUFFERS_INCLUDE})
  add_dependencies(hantei_schemas hantei_${name}_schema)
endfunction()
