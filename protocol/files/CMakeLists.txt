# What the programs share. libhantei links neither.
hantei_library(files SOURCES files.cpp key_file.cpp PRIVATE hantei_session)

add_library(hantei_command_line INTERFACE)
target_link_libraries(hantei_command_line INTERFACE hantei_options CLI11::CLI11)
