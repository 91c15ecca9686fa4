foldwise_engine(model SOURCES columns.cpp evaluate.cpp features.cpp model.cpp model_file.cpp
  parsing_defaults.cpp permutation_importance.cpp row_converter.cpp cancellable_model.cpp USES fitting
  score)
