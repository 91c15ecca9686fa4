cmake_minimum_required(VERSION 4.4)
project(ExamplePlugins LANGUAGES C CXX)

find_package(foldwise CONFIG REQUIRED)
foldwise_add_plugin(above_median above_median.cpp)
foldwise_add_plugin(centroids centroids.c)
foldwise_add_plugin(hill_climb hill_climb.cpp)
foldwise_add_plugin(smoother smoother.cpp)
target_link_libraries(centroids PRIVATE m)
