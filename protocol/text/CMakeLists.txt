# What people write, read strictly. Only the programs link it.
hantei_library(text
  SOURCES plain_text.cpp suggest.cpp toml_table.cpp toml_value.cpp
  PRIVATE tomlplusplus::tomlplusplus)
