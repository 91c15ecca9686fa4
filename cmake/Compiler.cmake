# Language level, warnings and code generation for every target.

# Clang is accepted for the sanitizers and fuzzers.
set(minimum_version_GNU 16)
set(minimum_version_Clang 22)
set(minimum_version ${minimum_version_${CMAKE_CXX_COMPILER_ID}})
if(NOT minimum_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS minimum_version)
  message(FATAL_ERROR "Foldwise requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, and "
    "delete ${PROJECT_BINARY_DIR}/CMakeCache.txt.")
endif()

# Clang searches only /usr for libstdc++, and would select the distribution's older release.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  execute_process(COMMAND g++ -print-libgcc-file-name OUTPUT_VARIABLE libgcc
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET libgcc PARENT_PATH gcc_directory)
  add_compile_options(--gcc-install-dir=${gcc_directory})
  add_link_options(--gcc-install-dir=${gcc_directory})
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_C_STANDARD 99)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# One translation unit per target: most of a file's compile time is Eigen's or nlohmann's headers.
# Names private to a file must therefore be distinct within its folder.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The build tree has the installed tree's layout, so plugins are found the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local>
  -fno-math-errno -fno-trapping-math)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${FOLDWISE_WERROR})

if(FOLDWISE_SANITIZE)
  add_compile_options(-fsanitize=${FOLDWISE_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FOLDWISE_SANITIZE})
  if(FOLDWISE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
else()
  # A sanitizer's runtime is resolved from the program, so only plain builds can demand this.
  string(APPEND CMAKE_SHARED_LINKER_FLAGS " -Wl,-z,defs")
  string(APPEND CMAKE_MODULE_LINKER_FLAGS " -Wl,-z,defs")
  # Each binary contains the parts of libstdc++ that it uses and exports none of them, so it runs
  # where the system's libstdc++ is older. No C++ type or exception crosses between binaries. The
  # unwinder, libgcc_s, stays shared because a process must have only one.
  add_link_options("$<$<LINK_LANGUAGE:CXX>:-static-libstdc++;LINKER:--exclude-libs=libstdc++.a>"
    LINKER:--gc-sections)
endif()
