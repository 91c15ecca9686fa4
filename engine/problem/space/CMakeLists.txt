foldwise_engine(space SOURCES dimension.cpp space.cpp strategy.cpp USES host registry)
