cmake_minimum_required(VERSION 4.4)
project(Foldwise VERSION 1.0.0 LANGUAGES C CXX DESCRIPTION "An embeddable AutoML engine for tables")

option(FOLDWISE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FOLDWISE_WERROR "Treat warnings as errors" OFF)
option(FOLDWISE_FUZZ "Build the fuzzers, which need Clang and FOLDWISE_SANITIZE" OFF)
option(FOLDWISE_LEAK_CHECK "Link the test programs with LeakSanitizer, so that a leak fails them" OFF)
set(FOLDWISE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Plugins.cmake)

# Adds every directory below the current one that has a CMakeLists.txt.
function(foldwise_add_subdirectories)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CMakeLists.txt)
  list(REMOVE_ITEM lists CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    add_subdirectory(${directory})
  endforeach()
endfunction()

add_subdirectory(include)
add_subdirectory(plugins)
add_subdirectory(engine)
add_subdirectory(capi)
include(cmake/Install.cmake)

if(FOLDWISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
