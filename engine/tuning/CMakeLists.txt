foldwise_engine(tuning SOURCES ensemble_cost.cpp model_selection.cpp racing.cpp retention_limits.cpp
  search.cpp strategy_runner.cpp study.cpp trial.cpp tuner.cpp USES execution resampling)
