foldwise_numerics(columns SOURCES cells.cpp statistics.cpp USES runtime)
