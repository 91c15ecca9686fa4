foldwise_engine(resampling SOURCES bootstrap.cpp estimate.cpp out_of_fold.cpp threshold.cpp USES
  score)
