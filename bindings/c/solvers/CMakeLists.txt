turnbuckle_module(c_solvers
  assembly.cpp batch.cpp convert.cpp core.cpp guard.cpp message.cpp solver.cpp)
