foldwise_numerics(bayes
  SOURCES initial_design.cpp optimiser.cpp
    gp/acquisition.cpp gp/projected_bfgs.cpp gp/kernel.cpp gp/likelihood.cpp gp/model.cpp gp/posterior.cpp
    gp/subset.cpp gp/warp.cpp
    halving/schedule.cpp halving/bracket_scheduler.cpp
    tpe/model.cpp tpe/parzen.cpp
  USES optimization LINKS foldwise_eigen Boost::headers)
foldwise_plugin(bayes HOT SOURCES strategies.cpp USES bayes)
