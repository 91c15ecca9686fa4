add_library(foldwise_sdk INTERFACE)
add_library(foldwise::sdk ALIAS foldwise_sdk)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS foldwise/*.h foldwise/*.hpp)
target_sources(foldwise_sdk INTERFACE FILE_SET HEADERS FILES ${headers})
# The SDK stays C++20, the standard that released plugins are built with.
target_compile_features(foldwise_sdk INTERFACE $<INSTALL_INTERFACE:cxx_std_20>)
set_target_properties(foldwise_sdk PROPERTIES EXPORT_NAME sdk)
# INCLUDES serves consumers whose CMake predates file sets.
install(TARGETS foldwise_sdk EXPORT foldwise FILE_SET HEADERS
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
