foldwise_engine(problem SOURCES candidate_pipeline.cpp dataset.cpp folds.cpp problem.cpp
  automatic/leaks.cpp automatic/profile.cpp automatic/resolved_spec.cpp automatic/used_levels.cpp
  USES model space spec)
