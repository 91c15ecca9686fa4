foldwise_plugin(neighbors HOT SOURCES kd_tree.cpp gemm_prefilter.cpp index.cpp neighbors.cpp
  USES kernels linalg)
