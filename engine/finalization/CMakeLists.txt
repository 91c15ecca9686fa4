foldwise_engine(finalization SOURCES cross_val_predict.cpp fit_pipeline.cpp importance.cpp refit.cpp
  search_result.cpp search_warnings.cpp ensemble/ensemble_builder.cpp ensemble/ensemble_weights.cpp
  USES tuning)
