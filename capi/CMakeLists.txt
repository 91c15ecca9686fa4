add_library(foldwise SHARED arrow_stream.cpp basics.cpp binding.cpp conformance.cpp engine.cpp
  file_prediction.cpp model.cpp search.cpp study.cpp table.cpp)
add_library(foldwise::foldwise ALIAS foldwise)
# A program that embeds the library needs the headers, but not the SDK's C++20.
target_link_libraries(foldwise PUBLIC $<BUILD_INTERFACE:foldwise::sdk>
  PRIVATE engine_conformance engine_session)
target_compile_definitions(foldwise PRIVATE FOLDWISE_VERSION="${PROJECT_VERSION}")
# Unloading a library that has started TBB's workers crashes the host, hence nodelete.
target_link_options(foldwise PRIVATE LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(foldwise PROPERTIES VERSION 1.0.0 SOVERSION 1)
install(TARGETS foldwise EXPORT foldwise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

add_subdirectory(cli)
