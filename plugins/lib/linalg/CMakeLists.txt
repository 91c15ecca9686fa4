foldwise_numerics(linalg SOURCES affine.cpp gemm.cpp USES runtime LINKS foldwise_eigen
  foldwise_highway)
