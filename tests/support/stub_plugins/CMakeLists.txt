# Small plugins for the engine's tests, built as any outside plugin would be, in tests/support/stub_plugins/.

function(foldwise_stub name source)
  add_library(stub_${name} MODULE ${source})
  target_link_libraries(stub_${name} PRIVATE foldwise::sdk)
  target_compile_options(stub_${name} PRIVATE -O0)
  set_target_properties(stub_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/support/stub_plugins)
endfunction()

foldwise_stub(stubs stubs.cpp)
foreach(fault no_entry unresolved wrong_abi)
  foldwise_stub(${fault} broken.c)
  string(TOUPPER ${fault} macro)
  target_compile_definitions(stub_${fault} PRIVATE ${macro})
endforeach()
target_link_options(stub_unresolved PRIVATE LINKER:-z,undefs)
