file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
foldwise_test(plugins SOURCES ${sources} LINKS test_support)
add_test(NAME plugins_baseline COMMAND test_plugins --gtest_brief=1)
set_tests_properties(plugins_baseline PROPERTIES ENVIRONMENT FOLDWISE_CPU=baseline)
