add_subdirectory(base)
add_subdirectory(session)
add_subdirectory(schema)
add_subdirectory(channel)
