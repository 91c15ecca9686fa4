foldwise_plugin(pairwise SOURCES pairwise.cpp)
