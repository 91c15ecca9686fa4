file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foldwise_test(capi SOURCES ${sources} LINKS test_support fmt::fmt)

# It must not be linked to the library that it unloads.
add_executable(test_unload unload.c)
target_link_libraries(test_unload PRIVATE foldwise::sdk ${CMAKE_DL_LIBS})
set_target_properties(test_unload PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
add_test(NAME unload COMMAND test_unload $<TARGET_FILE:foldwise> ${PROJECT_SOURCE_DIR}/tests/parity/tables/binary.csv)
