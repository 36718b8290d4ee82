turnbuckle_module(pbd
  checks.cpp constraint_set.cpp device.cpp drafts.cpp engine.cpp fields.cpp
  substeps.cpp system.cpp workspace.cpp
  contact/contacts.cpp contact/neighbours.cpp contact/surfaces.cpp)
turnbuckle_eigen(pbd)
turnbuckle_kernels(pbd kernels/wide.cpp)

if(TURNBUCKLE_HAS_CUDA)
  target_sources(turnbuckle_cuda PRIVATE cuda/pbd_device.cu)
endif()
