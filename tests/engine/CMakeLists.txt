file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foldwise_test(engine SOURCES ${sources} LINKS test_support engine_score engine_output)
add_dependencies(test_engine stub_stubs stub_no_entry stub_unresolved stub_wrong_abi)
