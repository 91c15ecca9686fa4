foldwise_numerics(tree_building SOURCES nonzeros.cpp USES columns)
