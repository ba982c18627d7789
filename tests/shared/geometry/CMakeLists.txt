hantei_tests(geometry SOURCES examples_test.cpp oracle.cpp property_test.cpp LIBRARIES hantei_geometry)
