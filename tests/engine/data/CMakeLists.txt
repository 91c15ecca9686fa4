file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foldwise_test(data SOURCES ${sources} LINKS engine_csv engine_model)
