add_subdirectory(schema)
add_subdirectory(session)
add_subdirectory(channel)
add_subdirectory(recording)
