hantei_tests(history
  SOURCES broad_phase_test.cpp choose_view_test.cpp history_test.cpp
  LIBRARIES hantei_history hantei_world hwy::hwy)
