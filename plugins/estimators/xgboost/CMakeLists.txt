option(FOLDWISE_XGBOOST "Build the XGBoost plugin, which needs libxgboost-dev" OFF)
if(FOLDWISE_XGBOOST)
  pkg_check_modules(xgboost REQUIRED IMPORTED_TARGET xgboost>=1.7)
  foldwise_plugin(xgboost SOURCES booster.cpp plugin.cpp
    LINKS PkgConfig::xgboost nlohmann_json::nlohmann_json)
endif()
