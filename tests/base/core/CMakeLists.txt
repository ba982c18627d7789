hantei_tests(base SOURCES address_test.cpp hash_table_test.cpp LIBRARIES hantei_base)
