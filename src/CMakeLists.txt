turnbuckle_module(core
  aligned_vector.cpp checks.cpp colouring.cpp cpu_executor.cpp cuda_loader.cpp device_memory.cpp
  encoding.cpp error.cpp file_set.cpp files.cpp foreign_files.cpp instruction_set.cpp status.cpp
  text.cpp version.cpp)
turnbuckle_headers(core fast_float/fast_float.h libfast-float-dev)
# The run-time libraries go by name, so that a host needs neither C++ nor OpenMP in its project.
target_link_libraries(turnbuckle_core PRIVATE $<BUILD_INTERFACE:OpenMP::OpenMP_CXX>
  "$<INSTALL_INTERFACE:${turnbuckle_runtimes}>" ${CMAKE_DL_LIBS})
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS
  TURNBUCKLE_VERSION="${PROJECT_VERSION}")

if(TURNBUCKLE_HAS_CUDA)
  # Nothing links this: cuda_loader.cpp opens it when a GPU is first asked for. Each module adds
  # the sources in its cuda/ folder.
  add_library(turnbuckle_cuda MODULE cuda/memory.cu)
  turnbuckle_own(turnbuckle_cuda)
  target_link_libraries(turnbuckle_cuda PRIVATE turnbuckle_core)
  target_link_options(turnbuckle_cuda PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
  set_target_properties(turnbuckle_cuda PROPERTIES CUDA_VISIBILITY_PRESET hidden
    INSTALL_RPATH_USE_LINK_PATH ON)
endif()
