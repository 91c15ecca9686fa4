foldwise_engine(conformance SOURCES cases.cpp chain_checks.cpp conformance.cpp input_checks.cpp
  learner.cpp outputs.cpp recipe_checks.cpp repeatability_checks.cpp samples.cpp scorer_checks.cpp
  state_checks.cpp strategy_checks.cpp USES csv tuning)
# The time goes to the component being checked.
target_compile_options(engine_conformance PRIVATE -Og)
