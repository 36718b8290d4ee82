cmake_minimum_required(VERSION 3.25)
project(turnbuckle VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Repeated sparse solves, mechanisms and soft bodies for real-time simulators")

set(TURNBUCKLE_MODULES all CACHE STRING "The modules to build, with those that they need")
option(TURNBUCKLE_DEVELOP "Build tests, examples and benchmarks, with warnings as errors" OFF)
option(TURNBUCKLE_CUDA "Build the CUDA library if the toolkit is found" ${PROJECT_IS_TOP_LEVEL})
option(TURNBUCKLE_INSTALL "Add the rules that install and package" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CXX_FLAGS)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(TURNBUCKLE_DEVELOP)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(GNUInstallDirs)
include(cmake/module_graph.cmake)
include(cmake/dependencies.cmake)
include(cmake/modules.cmake)

# A host's build makes only the modules that it links.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT TURNBUCKLE_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
foreach(module IN LISTS turnbuckle_modules)
  add_subdirectory(${turnbuckle_${module}_folder} ${on_demand})
endforeach()

if(TURNBUCKLE_DEVELOP)
  # The tests' oracle and the benchmarks' peer.
  add_library(turnbuckle_lapack INTERFACE)
  find_library(TURNBUCKLE_SERIAL_BLAS openblas NO_DEFAULT_PATH
    PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-serial)
  if(TURNBUCKLE_SERIAL_BLAS)
    target_link_libraries(turnbuckle_lapack INTERFACE ${TURNBUCKLE_SERIAL_BLAS})
  else()
    find_package(LAPACK REQUIRED)
    target_link_libraries(turnbuckle_lapack INTERFACE LAPACK::LAPACK)
  endif()

  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
