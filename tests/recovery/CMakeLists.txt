# Tests of the command as a process, here and in tests/compatibility/formats/.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_library(fault_injection MODULE fault_injection.c)
target_compile_options(fault_injection PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(fault_injection PRIVATE -fno-sanitize=all)
set_target_properties(fault_injection PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

foreach(script recovery/test_atomicity recovery/test_output_directory
    recovery/test_limits recovery/test_resuming compatibility/formats/test_parsing_defaults
    compatibility/formats/test_stored_files)
  cmake_path(GET script FILENAME name)
  string(REPLACE test_ "" name ${name})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${script}.py
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
  set_property(TEST ${name} PROPERTY ENVIRONMENT FOLDWISE=$<TARGET_FILE:foldwise_cli>
    FOLDWISE_SANITIZE=${FOLDWISE_SANITIZE} PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}
    FOLDWISE_FAULT_LIBRARY=$<TARGET_FILE:fault_injection> FOLDWISE_STUBS=$<TARGET_FILE:stub_stubs>)
endforeach()
