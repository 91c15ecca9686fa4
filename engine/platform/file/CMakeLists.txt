foldwise_engine(file SOURCES directory_lock.cpp directory_transaction.cpp file.cpp
  replacement_file.cpp USES message parallel)
