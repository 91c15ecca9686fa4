foldwise_test(strategy_numerics SOURCES numerics_test.cpp LINKS numerics_bayes_baseline)
foldwise_test(strategies SOURCES conformance_test.cpp halving_test.cpp learning_test.cpp
  LINKS test_support)
