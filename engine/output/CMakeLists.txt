foldwise_engine(output SOURCES journal.cpp leaderboard.cpp manifest.cpp output_directory.cpp
  prediction_csv.cpp result_csv.cpp result_json.cpp run_summary.cpp USES csv file finalization LINKS
  Boost::headers SQLite3::SQLite3)
