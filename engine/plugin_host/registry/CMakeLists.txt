foldwise_engine(registry SOURCES composites.cpp descriptor.cpp loader.cpp params.cpp registry.cpp
  param_constraint.cpp USES json LINKS Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(engine_registry PRIVATE BOOST_DLL_USE_STD_FS)
