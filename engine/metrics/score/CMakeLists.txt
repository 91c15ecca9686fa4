foldwise_engine(score SOURCES additive.cpp classification.cpp plugin_scorer.cpp median.cpp
  argsort.cpp ranking.cpp regression.cpp scorer.cpp scorer_lookup.cpp mean_and_std.cpp USES matrix
  host registry)
