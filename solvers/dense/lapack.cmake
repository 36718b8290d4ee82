# A process has one symbol of each name and one library of each soname. If we linked LAPACK as
# others do, a host's threaded one would start threads in our solves, or our serial one, which has
# no locks, would displace the host's. So the serial OpenBLAS is copied in under names of our own.
option(TURNBUCKLE_OWN_LAPACK "Link a private copy of serial OpenBLAS, if it is found" ON)
find_library(TURNBUCKLE_OPENBLAS_ARCHIVE libopenblas.a NO_DEFAULT_PATH
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-serial
  DOC "A static OpenBLAS without threads, compiled with -fPIC")
find_library(TURNBUCKLE_SERIAL_BLAS openblas NO_DEFAULT_PATH
  PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-serial)

if(NOT TURNBUCKLE_OWN_LAPACK OR NOT TURNBUCKLE_OPENBLAS_ARCHIVE)
  set(BLA_SIZEOF_INTEGER 4)
  if(TURNBUCKLE_SERIAL_BLAS)
    set(LAPACK_LIBRARIES ${TURNBUCKLE_SERIAL_BLAS})
  else()
    turnbuckle_find(LAPACK libopenblas-serial-dev)
  endif()
  message(STATUS "Turnbuckle's dense back end shares the host's LAPACK: ${LAPACK_LIBRARIES}")
  target_link_libraries(turnbuckle_solvers PRIVATE ${LAPACK_LINKER_FLAGS} ${LAPACK_LIBRARIES})
  set(turnbuckle_runtimes ${LAPACK_LIBRARIES} ${turnbuckle_runtimes} PARENT_SCOPE)
  return()
endif()

set(names TURNBUCKLE_OWN_LAPACK)
set(wanted)
set(renamed)
foreach(routine getrf potrf sytrf getrs potrs sytrs)
  foreach(name s${routine}_ d${routine}_)
    list(APPEND names ${name}=turnbuckle_${name})
    list(APPEND wanted -u ${name})
    # LLVM's objcopy goes by the old name for what stays global, and GNU's by the new.
    list(APPEND renamed --redefine-sym ${name}=turnbuckle_${name} -G ${name} -G turnbuckle_${name})
  endforeach()
endforeach()
# Through the compiler, since lld cannot tell the processor from an archive alone.
separate_arguments(driver_words UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
add_custom_command(OUTPUT own_lapack.o
  COMMAND ${CMAKE_CXX_COMPILER} ${driver_words} -r -nostdlib -Wl,-z,noexecstack ${wanted}
    ${TURNBUCKLE_OPENBLAS_ARCHIVE} -o own_lapack.o
  COMMAND ${CMAKE_OBJCOPY} --strip-debug ${renamed} own_lapack.o
  DEPENDS ${TURNBUCKLE_OPENBLAS_ARCHIVE} VERBATIM)
target_sources(turnbuckle_solvers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/own_lapack.o)
set_property(SOURCE dense/lapack.cpp PROPERTY COMPILE_DEFINITIONS ${names})
