foldwise_test(linalg SOURCES gemm_test.cpp LINKS numerics_linalg_baseline)
