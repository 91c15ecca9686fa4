foldwise_plugin(mlp HOT
  SOURCES embedding.cpp encoder.cpp lbfgs.cpp network.cpp objective.cpp plugin.cpp gemm.cpp
          stochastic.cpp
  USES optimization LINKS foldwise_eigen)
