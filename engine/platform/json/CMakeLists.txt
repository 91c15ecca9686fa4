foldwise_engine(json SOURCES digest.cpp fields.cpp json.cpp USES message LINKS
  nlohmann_json::nlohmann_json PkgConfig::xxhash)
