# What people write, read strictly. Only the programs link it.
hantei_library(text
  SOURCES plain_text.cpp suggest.cpp toml_table.cpp toml_value.cpp
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::icu tomlplusplus::tomlplusplus)

add_library(hantei_command_line INTERFACE)
target_link_libraries(hantei_command_line INTERFACE hantei_options CLI11::CLI11 fmt::fmt)
