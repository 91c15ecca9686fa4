foldwise_engine(execution SOURCES cache.cpp chain.cpp fit_failure.cpp fold_data.cpp
  local_executor.cpp prepared.cpp record.cpp schedule.cpp unit.cpp USES problem)
