hantei_tests(history
  SOURCES choose_view_test.cpp crowd_test.cpp history_test.cpp
  LIBRARIES hantei_history hantei_world hwy::hwy)
