foldwise_plugin(random SOURCES random.cpp)
