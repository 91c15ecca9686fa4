foldwise_test(docs SOURCES reference_test.cpp LINKS test_support)

# A sanitized library cannot be loaded by the plain programs that the pages build.
if(NOT FOLDWISE_SANITIZE)
  add_test(NAME manual COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/manual.py ${PROJECT_BINARY_DIR})
endif()
