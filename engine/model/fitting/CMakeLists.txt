foldwise_engine(fitting SOURCES average.cpp calibrated.cpp calibration.cpp estimator.cpp input.cpp
  layout.cpp plugin_model.cpp predictor.cpp steps.cpp transformer.cpp USES host pipeline)
