foldwise_test(parity SOURCES parity_test.cpp LINKS test_support)
