turnbuckle_module(springs
  engine.cpp fans.cpp layout.cpp network.cpp probing.cpp system.cpp workspace.cpp)
turnbuckle_kernels(springs wide.cpp)

if(TURNBUCKLE_HAS_CUDA)
  target_sources(turnbuckle_cuda PRIVATE cuda/springs_device.cu)
endif()
