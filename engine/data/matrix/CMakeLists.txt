foldwise_engine(matrix SOURCES frame.cpp concatenate.cpp float_range.cpp predictions.cpp slice.cpp
  USES message parallel)
