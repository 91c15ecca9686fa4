foldwise_engine(split SOURCES folds.cpp shuffles.cpp splitter.cpp subsample.cpp targets.cpp
  timeline.cpp USES message)
