add_test(NAME cli COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cli_test.sh $<TARGET_FILE:foldwise_cli>
  ${PROJECT_BINARY_DIR}/tests/support/stub_plugins ${PROJECT_SOURCE_DIR}/tests/parity/tables/binary.csv)
