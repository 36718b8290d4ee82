turnbuckle_module(formats
  assembler.cpp band_matrix.cpp checks.cpp coo_matrix.cpp csr_matrix.cpp dense_matrix.cpp
  matrix_market_read.cpp matrix_market_write.cpp matrix_view.cpp obj_read.cpp pattern.cpp
  polygon.cpp sort_keys.cpp stamp.cpp stl_read.cpp surface_file.cpp
  mesh/bou_read.cpp mesh/cells.cpp mesh/embedding.cpp mesh/fill.cpp mesh/generate.cpp
  mesh/gmsh_read.cpp mesh/mesh.cpp mesh/mesh_file.cpp mesh/outer_surface.cpp mesh/records.cpp
  mesh/scanner.cpp mesh/source.cpp mesh/split.cpp mesh/surface_read.cpp mesh/survey.cpp
  mesh/tetgen_read.cpp mesh/vega_material.cpp mesh/vega_read.cpp mesh/vtk_arrays.cpp
  mesh/vtk_read.cpp)

# Thrust on its sequential system: a system copy if there is one, or else the toolkit's.
turnbuckle_headers(formats thrust/sort.h libthrust-dev
  PATHS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
target_compile_definitions(turnbuckle_formats PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# Its radix sort passes a null reference as a tag, which it never reads.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*undefined")
  set_property(SOURCE sort_keys.cpp PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
endif()

if(TURNBUCKLE_HAS_CUDA)
  target_sources(turnbuckle_cuda PRIVATE cuda/sort_keys.cu)
endif()
