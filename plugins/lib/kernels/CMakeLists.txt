foldwise_numerics(kernels SOURCES panels.cpp points.cpp USES columns LINKS foldwise_highway)
