foldwise_engine(parallel SOURCES machine.cpp memory_pool.cpp resident_memory.cpp task_arenas.cpp
  threads.cpp LINKS TBB::tbb)
