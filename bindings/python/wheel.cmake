# What the wheel holds beside the package's sources.

set(in_package DESTINATION turnbuckle COMPONENT python)
set_target_properties(turnbuckle_python PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS turnbuckle_python LIBRARY ${in_package})
if(TARGET turnbuckle_cuda)
  add_dependencies(turnbuckle_python turnbuckle_cuda)
  install(TARGETS turnbuckle_cuda LIBRARY ${in_package})
endif()

# Few machines have these. The compiler's run-time libraries stay out: a process can hold only one
# of each, and ours might be too old for another package.
find_package(pugixml QUIET)
foreach(library fmt::fmt pugixml::shared pugixml::pugixml)
  if(TARGET ${library})
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
        ${in_package})
    endif()
  endif()
endforeach()

set(in_licences DESTINATION ${SKBUILD_METADATA_DIR}/licenses COMPONENT python)
file(GLOB nanobind_licence ${nanobind_home}-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_licence} RENAME nanobind.txt ${in_licences} OPTIONAL)
turnbuckle_install_licences(${in_licences})
