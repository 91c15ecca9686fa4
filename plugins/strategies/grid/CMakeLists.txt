foldwise_plugin(grid SOURCES grid.cpp)
