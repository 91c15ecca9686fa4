# A client of foldwise.h, and of nothing else in the project.
add_executable(foldwise_cli arguments.cpp check_command.cpp child.cpp client.cpp describe.cpp
  main.cpp model_commands.cpp search_command.cpp terminal.cpp)
target_link_libraries(foldwise_cli PRIVATE foldwise::foldwise CLI11::CLI11 fmt::fmt
  nlohmann_json::nlohmann_json)
# Nothing here is hot, and CLI11 is slow to optimise.
target_compile_options(foldwise_cli PRIVATE -O1)
# One path for both trees: CMake would otherwise pad the build's with the current folder.
file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(foldwise_cli PROPERTIES OUTPUT_NAME foldwise EXPORT_NAME cli
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/${library_from_program};$ORIGIN/../lib")
install(TARGETS foldwise_cli EXPORT foldwise)
