turnbuckle_module(c_solvers core.cpp guard.cpp message.cpp)
