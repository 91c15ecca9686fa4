# Built with the tests and run by hand: no test depends on a time.
add_executable(latency latency.c)
target_link_libraries(latency PRIVATE foldwise::foldwise)
set_target_properties(latency PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
