foldwise_plugin(dummy SOURCES dummy.cpp USES columns)
