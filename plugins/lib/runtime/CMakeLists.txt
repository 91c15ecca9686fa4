foldwise_numerics(runtime)
