foldwise_plugin(selection SOURCES scores.cpp selection.cpp USES columns)
