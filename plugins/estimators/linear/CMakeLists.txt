foldwise_plugin(linear HOT
  SOURCES cholesky.cpp compressed_matrix.cpp conjugate_gradient.cpp dense.cpp coordinate_descent.cpp
          design.cpp design_products.cpp dual.cpp iterative_ridge.cpp least_squares.cpp loss.cpp
          newton.cpp plugin.cpp quadratic.cpp row_space.cpp
  USES columns linalg
  LINKS foldwise_eigen)
