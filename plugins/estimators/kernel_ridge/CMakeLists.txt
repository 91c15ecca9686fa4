foldwise_plugin(kernel_ridge HOT
  SOURCES kernel.cpp link.cpp metric.cpp patches.cpp plugin.cpp ridge.cpp
  USES kernels linalg LINKS foldwise_eigen foldwise_highway)
