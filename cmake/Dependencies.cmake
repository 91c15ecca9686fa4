# Finds the libraries. cmake/debian-packages.txt names the Debian packages that provide them.

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Eigen, with its cache sizes fixed: they set the blocking of products, and so the order of sums.
add_library(foldwise_eigen INTERFACE)
target_link_libraries(foldwise_eigen INTERFACE Eigen3::Eigen)
target_compile_definitions(foldwise_eigen INTERFACE
  EIGEN_NO_CPUID EIGEN_DEFAULT_L1_CACHE_SIZE=32768 EIGEN_DEFAULT_L2_CACHE_SIZE=524288
  EIGEN_DEFAULT_L3_CACHE_SIZE=2097152 EIGEN_DONT_PARALLELIZE EIGEN_NO_IO)

# Highway's headers, for static dispatch. x86-64-v3 lacks AES, which Highway would otherwise demand.
add_library(foldwise_highway INTERFACE)
target_include_directories(foldwise_highway SYSTEM INTERFACE
  $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(foldwise_highway INTERFACE
  HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
