# Each directory KIND/NAME is one plugin, and each lib/NAME a static library that plugins share.
foldwise_add_subdirectories()
