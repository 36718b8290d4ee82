function(turnbuckle_missing what debian)
  message(FATAL_ERROR "Turnbuckle needs ${what}, which was not found. Install it (on Debian: "
    "apt-get install ${debian}), or name its prefix in CMAKE_PREFIX_PATH. The solvers alone "
    "need fewer libraries: -DTURNBUCKLE_MODULES=solvers.")
endfunction()

# turnbuckle_find(PACKAGE DEBIAN_NAME [ARGUMENT...])
macro(turnbuckle_find package debian)
  find_package(${package} ${ARGN} QUIET)
  if(NOT ${package}_FOUND)
    turnbuckle_missing(${package} ${debian})
  endif()
endmacro()

# turnbuckle_headers(MODULE HEADER DEBIAN_NAME [ARGUMENT...]), for a library with no CMake package.
function(turnbuckle_headers module header debian)
  cmake_path(GET header PARENT_PATH library)
  string(TOUPPER TURNBUCKLE_${library}_DIR folder)
  find_path(${folder} ${header} ${ARGN})
  if(NOT ${folder})
    turnbuckle_missing(${library} ${debian})
  endif()
  target_include_directories(turnbuckle_${module} SYSTEM PRIVATE ${${folder}})
endfunction()

# Without its LGPL parts.
function(turnbuckle_eigen module)
  target_link_libraries(turnbuckle_${module} PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
  target_compile_definitions(turnbuckle_${module} PRIVATE EIGEN_MPL2_ONLY)
endfunction()

turnbuckle_find(Eigen3 libeigen3-dev 3.4 NO_MODULE)
turnbuckle_find(fmt libfmt-dev)
turnbuckle_find(OpenMP "libomp-dev, for Clang" COMPONENTS CXX)
find_package(Threads REQUIRED)

# What a program in any language needs beside the static libraries.
set(turnbuckle_runtimes ${OpenMP_CXX_LIBRARIES})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(turnbuckle_runtimes ${OpenMP_CXX_LIB_NAMES})
endif()
list(APPEND turnbuckle_runtimes ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER turnbuckle_runtimes EXCLUDE REGEX "^(c|gcc|gcc_s)$")
list(REMOVE_DUPLICATES turnbuckle_runtimes)

set(TURNBUCKLE_HAS_CUDA OFF)
if(TURNBUCKLE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real)
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_STANDARD 20)
    set(CMAKE_CUDA_EXTENSIONS OFF)
    # CMake learned nvcc's flag for this in 3.25.2.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    find_package(CUDAToolkit REQUIRED)
    set(TURNBUCKLE_HAS_CUDA ON)
  endif()
endif()
