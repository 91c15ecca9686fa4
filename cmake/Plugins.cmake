# Declares the project's own plugins and the numerics that they share.
#
# A HOT plugin is built whole for each CPU level, because objects compiled for two levels cannot
# share Eigen types. The engine picks the level before it loads anything.

set(FOLDWISE_PLUGIN_SUBDIR foldwise/plugins)
set(FOLDWISE_CPU_LEVELS baseline)
# The levels have one source, so a sanitizer build, which is slow to compile, makes only the first.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT FOLDWISE_SANITIZE)
  list(APPEND FOLDWISE_CPU_LEVELS x86-64-v3)
endif()

# Sets up `target` for one level. USES names libraries from foldwise_numerics; LINKS, any others.
function(_foldwise_configure_level target level uses links)
  list(TRANSFORM uses REPLACE "(.+)" "numerics_\\1_${level}")
  target_link_libraries(${target} PUBLIC foldwise::sdk ${uses} ${links})
  # A header is included as NAME/FILE, where NAME is its plugin or library.
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH parent_directory)
  target_include_directories(${target} PUBLIC ${parent_directory} ${PROJECT_SOURCE_DIR}/plugins/lib)
  target_compile_definitions(${target} PRIVATE FOLDWISE_VERSION="${PROJECT_VERSION}")
  target_compile_options(${target} PRIVATE -ftree-vectorize -ffunction-sections
    $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=dynamic>)
  if(NOT level STREQUAL "baseline")
    # By default GCC fuses a multiply-add in some shapes of a reduction and not in others, so a row's
    # prediction would depend on the size of its batch.
    target_compile_options(${target} PRIVATE -march=${level}
      $<$<CXX_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
  endif()
endfunction()

# foldwise_numerics(NAME SOURCES ... [USES ...] [LINKS ...]): a static library for plugins, or
# only headers if it has no SOURCES.
function(foldwise_numerics name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LINKS")
  foreach(level IN LISTS FOLDWISE_CPU_LEVELS)
    set(target numerics_${name}_${level})
    if(arg_SOURCES)
      add_library(${target} STATIC EXCLUDE_FROM_ALL ${arg_SOURCES})
      _foldwise_configure_level(${target} ${level} "${arg_USES}" "${arg_LINKS}")
    else()
      add_library(${target} INTERFACE)
      list(TRANSFORM arg_USES REPLACE "(.+)" "numerics_\\1_${level}" OUTPUT_VARIABLE uses)
      target_link_libraries(${target} INTERFACE ${uses} ${arg_LINKS})
    endif()
  endforeach()
endfunction()

# foldwise_plugin(NAME [HOT] SOURCES ... [USES ...] [LINKS ...]): targets plugin_NAME_LEVEL.
function(foldwise_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOT" "" "SOURCES;USES;LINKS")
  set(levels baseline)
  if(arg_HOT)
    set(levels ${FOLDWISE_CPU_LEVELS})
  endif()
  foreach(level IN LISTS levels)
    set(target plugin_${name}_${level})
    set(directory ${FOLDWISE_PLUGIN_SUBDIR})
    if(NOT level STREQUAL "baseline")
      string(APPEND directory /${level})
    endif()
    add_library(${target} MODULE ${arg_SOURCES})
    _foldwise_configure_level(${target} ${level} "${arg_USES}" "${arg_LINKS}")
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${directory})
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/plugin.map)
    install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/${directory})
  endforeach()
  set(names ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${FOLDWISE_PLUGIN_SUBDIR}/${name}.names)
  add_custom_command(TARGET plugin_${name}_baseline POST_BUILD BYPRODUCTS ${names} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:plugin_${name}_baseline> -DNAMES=${names}
      -P ${PROJECT_SOURCE_DIR}/cmake/ListNames.cmake)
  install(FILES ${names} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${FOLDWISE_PLUGIN_SUBDIR})
endfunction()
