foldwise_plugin(frugal SOURCES frugal.cpp)
