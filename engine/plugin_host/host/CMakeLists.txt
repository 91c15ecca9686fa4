foldwise_engine(host SOURCES plugin_call.cpp USES parallel split)
