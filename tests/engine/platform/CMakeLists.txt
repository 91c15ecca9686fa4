foldwise_test(parallel SOURCES machine_test.cpp threads_test.cpp LINKS engine_parallel test_support)

if("x86-64-v3" IN_LIST FOLDWISE_CPU_LEVELS)
  add_test(NAME cpu_level COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cpu_level $<TARGET_FILE:foldwise_cli>)
endif()
