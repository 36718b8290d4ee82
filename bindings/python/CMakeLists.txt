if(NOT TARGET turnbuckle_app)
  message(FATAL_ERROR "The Python package needs every module. Use -DTURNBUCKLE_MODULES=all.")
endif()

execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_cmake OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_cmake)
  message(FATAL_ERROR "${Python_EXECUTABLE} has no nanobind. Install it with pip, or name another "
    "interpreter in Python_EXECUTABLE.")
endif()
# pip puts nanobind somewhere new for each build. With a copy, the compile commands stay the same.
cmake_path(GET nanobind_cmake PARENT_PATH nanobind_home)
file(COPY ${nanobind_home} DESTINATION copied PATTERN __pycache__ EXCLUDE)
set(nanobind_DIR ${CMAKE_CURRENT_BINARY_DIR}/copied/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(turnbuckle_python NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN turnbuckle
  ${sources})
set_target_properties(nanobind-static PROPERTIES COMPILE_WARNING_AS_ERROR OFF)
turnbuckle_own_library(turnbuckle_python)
# The solvers' own time is in the library, and this halves the time to compile the rest.
target_compile_options(turnbuckle_python PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(turnbuckle_python PRIVATE turnbuckle_app)
target_link_options(turnbuckle_python PRIVATE LINKER:--exclude-libs,ALL
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# With PYTHONPATH set to the folder above this one, the package runs from its sources.
set(package ${PROJECT_BINARY_DIR}/python/turnbuckle)
set_target_properties(turnbuckle_python PROPERTIES OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
file(MAKE_DIRECTORY ${package})
file(GLOB old_links ${package}/*.py ${package}/*.pyi)
file(REMOVE ${package}/py.typed ${old_links})
file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/turnbuckle turnbuckle/*)
list(REMOVE_ITEM parts __pycache__)
foreach(part IN LISTS parts)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/turnbuckle/${part} ${package}/${part} SYMBOLIC)
endforeach()

if(SKBUILD)
  include(wheel.cmake)
elseif(TARGET turnbuckle_cuda)
  set_target_properties(turnbuckle_python PROPERTIES BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endif()
