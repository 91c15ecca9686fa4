foldwise_test(automatic SOURCES automatic_test.cpp columns_test.cpp LINKS test_support)
