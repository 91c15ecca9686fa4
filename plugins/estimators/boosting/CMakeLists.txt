foldwise_plugin(boosting HOT
  SOURCES binner.cpp binned_matrix.cpp boost.cpp ensemble.cpp grower.cpp histogram.cpp loss.cpp
          plugin.cpp row_partition.cpp settings.cpp cumulative_histogram.cpp splitter.cpp tree.cpp
  USES tree_building LINKS foldwise_highway)
