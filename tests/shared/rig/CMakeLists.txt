hantei_tests(rig SOURCES pose_test.cpp skeleton_test.cpp LIBRARIES hantei_history hantei_world)
