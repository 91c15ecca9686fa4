foldwise_plugin(svm HOT USES columns kernels
  SOURCES kernel_matrix.cpp decision.cpp dual.cpp kernel.cpp kernel_rows.cpp float_panels.cpp
          smo.cpp svm.cpp training.cpp)
