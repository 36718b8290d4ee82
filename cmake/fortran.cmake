# turnbuckle_add_fortran(SOURCE_PATH) makes turnbuckle::fortran from turnbuckle.f90. The host's
# compiler builds it, since a .mod file serves only the compiler that wrote it.
function(turnbuckle_add_fortran source)
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/turnbuckle_fortran_modules)
  file(MAKE_DIRECTORY ${modules})
  add_library(turnbuckle_fortran STATIC EXCLUDE_FROM_ALL ${source})
  add_library(turnbuckle::fortran ALIAS turnbuckle_fortran)
  set_target_properties(turnbuckle_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${modules} Fortran_FORMAT FREE POSITION_INDEPENDENT_CODE ON)
  target_include_directories(turnbuckle_fortran PUBLIC $<BUILD_INTERFACE:${modules}>)
  target_link_libraries(turnbuckle_fortran PUBLIC turnbuckle::c_solvers)
endfunction()
