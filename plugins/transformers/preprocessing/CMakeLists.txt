foldwise_plugin(preprocessing
  SOURCES categories.cpp quantiles.cpp preprocessing.cpp
  USES columns
  LINKS Boost::headers)
