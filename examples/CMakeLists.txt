add_executable(predicting_client c/predicting_client.c)
set_target_properties(predicting_client PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(predicting_client PRIVATE hantei::hantei hantei_options)

add_executable(embedded_match cpp/embedded_match.cpp)
set_target_properties(embedded_match PROPERTIES CXX_STANDARD 17)
target_link_libraries(embedded_match PRIVATE hantei::hantei glm::glm hantei_options)
