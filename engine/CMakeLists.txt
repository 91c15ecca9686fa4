# Each directory with a CMakeLists.txt is a static library that names those it imports.

# foldwise_engine(NAME SOURCES ... [USES library...] [LINKS target...]): the target engine_NAME.
function(foldwise_engine name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  list(TRANSFORM arg_USES PREPEND engine_)
  add_library(engine_${name} STATIC ${arg_SOURCES})
  target_include_directories(engine_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(engine_${name} PUBLIC foldwise::sdk fmt::fmt ${arg_USES} ${arg_LINKS})
  target_compile_options(engine_${name} PRIVATE -fopenmp-simd)
endfunction()

foldwise_add_subdirectories()
