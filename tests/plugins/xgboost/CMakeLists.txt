if(FOLDWISE_XGBOOST)
  foldwise_test(xgboost SOURCES xgboost_test.cpp LINKS test_support)
endif()
