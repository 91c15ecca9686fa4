foldwise_engine(session SOURCES engine.cpp file_prediction.cpp inspect_table.cpp remote_units.cpp
  replay.cpp session.cpp USES report)
