foldwise_engine(pipeline SOURCES op.cpp selector.cpp step.cpp USES matrix registry table)
