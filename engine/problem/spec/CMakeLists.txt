foldwise_engine(spec SOURCES cv.cpp spec.cpp USES pipeline split)
