turnbuckle_module(fem
  body.cpp projection.cpp solid.cpp stress.cpp supports.cpp system.cpp full/space.cpp
  step/newton.cpp step/reduced_space.cpp step/stepper.cpp step/surroundings.cpp)
turnbuckle_eigen(fem)

include(reduced/sources.cmake)
include(reduction/sources.cmake)
turnbuckle_kernels(fem full/wide.cpp)
