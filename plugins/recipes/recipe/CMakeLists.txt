foldwise_plugin(recipe SOURCES columns.cpp features.cpp portfolio.cpp recipe.cpp
  LINKS nlohmann_json::nlohmann_json)
# It runs once in a search, on a few kilobytes.
target_compile_options(plugin_recipe_baseline PRIVATE -O1)
