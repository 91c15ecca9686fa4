foldwise_plugin(trees HOT
  SOURCES rank_encoded_matrix.cpp criteria.cpp forest.cpp row_partition.cpp grower.cpp
          entry_sort.cpp plugin.cpp unpruned_tree.cpp settings.cpp splitter.cpp tree.cpp
          prediction_accumulator.cpp
  USES tree_building)
