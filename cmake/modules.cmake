# Warnings, and the path to the private headers, for any target of this project.
function(turnbuckle_own target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # A host's -ffast-math would remove the checks for NaN.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -fno-fast-math -fno-math-errno>
    $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  # A host's setting must not fail our code. The wheel's test asks, to have the developer's flags.
  if(TURNBUCKLE_DEVELOP OR NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${TURNBUCKLE_DEVELOP})
  endif()
endfunction()

# For code that goes into a library: it exports what is marked TURNBUCKLE_API.
function(turnbuckle_own_library target)
  turnbuckle_own(${target})
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  # A host that names no build type would otherwise get a library thirty times as slow.
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
    target_compile_options(${target} PRIVATE -O3 -DNDEBUG)
  endif()
endfunction()

# turnbuckle_module(NAME SOURCE...) makes the static library turnbuckle_NAME, the shared one
# turnbuckle_NAME_shared from it, and turnbuckle::NAME for whichever BUILD_SHARED_LIBS chooses.
function(turnbuckle_module name)
  set(static turnbuckle_${name})
  set(shared ${static}_shared)
  add_library(${static} STATIC ${ARGN})
  turnbuckle_own_library(${static})
  turnbuckle_link(${name} fmt fmt::fmt)

  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(${shared} SHARED ${PROJECT_BINARY_DIR}/empty.cpp)
  set_target_properties(${shared} PROPERTIES OUTPUT_NAME ${static} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH $ORIGIN
    LINK_DEPENDS ${PROJECT_SOURCE_DIR}/cmake/exports.map)
  # The C API keeps its binary interface from release to release.
  if(name IN_LIST turnbuckle_c_modules)
    set_target_properties(${shared} PROPERTIES SOVERSION 0)
  endif()
  # It calls a lower module's public functions in that module's shared library, and has hidden
  # copies of the private ones. So no private function that two modules call may keep state.
  target_link_libraries(${shared} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${static}>)
  target_link_options(${shared} PRIVATE LINKER:--as-needed LINKER:--gc-sections
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  foreach(lower IN LISTS turnbuckle_${name}_below)
    set(scope PUBLIC)
    if(name IN_LIST turnbuckle_c_modules AND NOT lower IN_LIST turnbuckle_c_modules)
      set(scope PRIVATE)
    endif()
    target_link_libraries(${static} ${scope} turnbuckle_${lower})
    target_link_libraries(${shared} ${scope} turnbuckle_${lower}_shared)
    target_link_options(${shared} PRIVATE LINKER:--exclude-libs,libturnbuckle_${lower}.a)
  endforeach()

  foreach(target ${static} ${shared})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    if(NOT name IN_LIST turnbuckle_c_modules)
      target_compile_features(${target} INTERFACE cxx_std_20)
    endif()
  endforeach()
  if(BUILD_SHARED_LIBS)
    add_library(turnbuckle::${name} ALIAS ${shared})
  else()
    add_library(turnbuckle::${name} ALIAS ${static})
  endif()
endfunction()

# turnbuckle_kernels(NAME SOURCE...) compiles the sources into a module once for each instruction
# set. They are always optimised, so that no inline function is left for the linker to share.
# Their vector code is explicit, and the compiler only slows it by adding its own.
function(turnbuckle_kernels name)
  foreach(isa baseline avx2 avx512)
    set(target turnbuckle_${name}_${isa})
    if(TARGET ${target})
      target_sources(${target} PRIVATE ${ARGN})
      continue()
    endif()
    add_library(${target} OBJECT ${ARGN})
    turnbuckle_own_library(${target})
    target_compile_definitions(${target} PRIVATE TURNBUCKLE_ISA=${isa})
    target_compile_options(${target} PRIVATE
      -O3 -ffp-contract=fast -fno-exceptions -fno-tree-vectorize -fno-tree-slp-vectorize
      $<$<CXX_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT isa STREQUAL baseline)
      target_compile_options(${target} PRIVATE
        -march=x86-64-$<IF:$<STREQUAL:${isa},avx2>,v3,v4>)
      set_property(GLOBAL APPEND PROPERTY TURNBUCKLE_WIDE_OBJECTS $<TARGET_OBJECTS:${target}>)
    endif()
    target_sources(turnbuckle_${name} PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endfunction()
