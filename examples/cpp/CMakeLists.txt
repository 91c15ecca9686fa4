cmake_minimum_required(VERSION 4.4)
project(Predict LANGUAGES CXX)

find_package(foldwise CONFIG REQUIRED)
add_executable(predict predict.cpp)
target_link_libraries(predict PRIVATE foldwise::foldwise)
target_compile_features(predict PRIVATE cxx_std_17)
