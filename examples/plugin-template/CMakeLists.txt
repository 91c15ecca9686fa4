cmake_minimum_required(VERSION 4.4)
project(my_plugin VERSION 0.1.0 LANGUAGES CXX)

find_package(foldwise CONFIG REQUIRED)
foldwise_add_plugin(my_plugin plugin.cpp)
target_compile_definitions(my_plugin PRIVATE PLUGIN_VERSION="${PROJECT_VERSION}")

enable_testing()
add_test(NAME conformance COMMAND foldwise::cli check-plugin $<TARGET_FILE:my_plugin>)
