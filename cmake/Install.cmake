# What other projects find in the installed tree, which may be moved, and the Debian package.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/foldwise)
set(generated ${PROJECT_BINARY_DIR}/package)

install(EXPORT foldwise FILE foldwise-targets.cmake NAMESPACE foldwise:: DESTINATION ${package_dir})
configure_package_config_file(cmake/foldwise-config.cmake.in ${generated}/foldwise-config.cmake
  INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(${generated}/foldwise-config-version.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/foldwise-config.cmake ${generated}/foldwise-config-version.cmake
  cmake/plugin.map DESTINATION ${package_dir})

file(RELATIVE_PATH headers_from_library ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/foldwise.pc.in ${generated}/foldwise.pc @ONLY)
install(FILES ${generated}/foldwise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME foldwise)
  set(CPACK_PACKAGE_CONTACT "The Foldwise project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "The library, its plugins and headers, and the foldwise command.")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
