foldwise_plugin(decomposition HOT
  SOURCES operand.cpp eigenpairs.cpp subspace.cpp projection.cpp decomposition.cpp
  USES columns linalg
  LINKS foldwise_eigen)
