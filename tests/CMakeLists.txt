find_package(GTest CONFIG REQUIRED)

# foldwise_test(NAME SOURCES ... [LINKS ...]): the program test_NAME, run as one CTest test.
function(foldwise_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(test_${name} ${arg_SOURCES})
  target_link_libraries(test_${name} PRIVATE GTest::gmock_main ${arg_LINKS})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(test_${name} PRIVATE
    FOLDWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" FOLDWISE_BUILD_DIR="${PROJECT_BINARY_DIR}")
  # A test's own code is cheap to run and, when optimised, slow to compile.
  target_compile_options(test_${name} PRIVATE -O0)
  # It replaces malloc for the whole process, so the library and plugins need no other build.
  if(FOLDWISE_LEAK_CHECK)
    target_link_options(test_${name} PRIVATE -fsanitize=leak)
  endif()
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
endfunction()

foldwise_add_subdirectories()
