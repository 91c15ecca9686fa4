foldwise_engine(message SOURCES suggest.cpp)
