foldwise_plugin(naive_bayes HOT SOURCES gaussian.cpp multinomial.cpp plugin.cpp
  USES columns linalg)
