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

# turnbuckle_link(MODULE NAME TARGET), for a compiled library. The installed package links the same
# file, as turnbuckle::_NAME.
function(turnbuckle_link module name target)
  target_link_libraries(turnbuckle_${module} PRIVATE $<BUILD_INTERFACE:${target}>)
  # A target may be a header alone, or stand for another.
  while(TARGET ${target})
    get_target_property(type ${target} TYPE)
    if(NOT type STREQUAL INTERFACE_LIBRARY)
      break()
    endif()
    get_target_property(target ${target} INTERFACE_LINK_LIBRARIES)
  endwhile()
  if(NOT TURNBUCKLE_INSTALL OR NOT TARGET ${target})
    return()
  endif()
  target_link_libraries(turnbuckle_${module} PRIVATE $<INSTALL_INTERFACE:turnbuckle::_${name}>)
  get_target_property(file ${target} LOCATION)
  # The name that a run-time package has and keeps: libfmt.so.9 for libfmt.so.9.1.0.
  string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" file ${file})
  get_property(names GLOBAL PROPERTY TURNBUCKLE_LINKED_NAMES)
  if(NOT name IN_LIST names)
    set_property(GLOBAL APPEND PROPERTY TURNBUCKLE_LINKED_NAMES ${name})
    set_property(GLOBAL APPEND PROPERTY TURNBUCKLE_LINKED_FILES ${file})
  endif()
endfunction()

# Without its LGPL parts.
function(turnbuckle_eigen module)
  target_link_libraries(turnbuckle_${module} PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
  target_compile_definitions(turnbuckle_${module} PRIVATE EIGEN_MPL2_ONLY)
endfunction()

# A host may have fetched these two already.
if(NOT TARGET Eigen3::Eigen)
  turnbuckle_find(Eigen3 libeigen3-dev 3.4 NO_MODULE)
endif()
if(NOT TARGET fmt::fmt)
  turnbuckle_find(fmt libfmt-dev)
endif()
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
# As flags, so that a host's own target of such a name is not taken for one.
list(TRANSFORM turnbuckle_runtimes REPLACE "^[^/-].*" "-l\\0")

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
