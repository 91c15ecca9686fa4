# A sanitized library cannot be loaded by the plain programs that this test builds.
if(NOT FOLDWISE_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
endif()
