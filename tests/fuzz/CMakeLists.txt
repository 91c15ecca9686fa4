# libFuzzer targets, which tests/fuzz/run seeds and runs.
if(NOT FOLDWISE_FUZZ)
  return()
endif()

foreach(name csv model spec token_pattern)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE foldwise::foldwise PkgConfig::xxhash
    nlohmann_json::nlohmann_json)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  target_compile_definitions(fuzz_${name} PRIVATE FOLDWISE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endforeach()
