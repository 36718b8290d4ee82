# turnbuckle_doc_test(NAME PAGE LANGUAGE INDEX LIBRARY...) builds docs_NAME from a whole program in
# a page of docs/, and runs it in the project's root as the test docs.NAME.
function(turnbuckle_doc_test name page language index)
  string(REPLACE fortran f90 suffix ${language})
  cmake_path(GET page FILENAME page)
  set(page ${PROJECT_SOURCE_DIR}/docs/${page})
  set(script ${PROJECT_SOURCE_DIR}/tests/support/doc_blocks.py)
  add_custom_command(OUTPUT docs_${name}.${suffix}
    COMMAND Python3::Interpreter ${script} ${page} ${language} ${index} docs_${name}.${suffix}
    DEPENDS ${page} ${script} VERBATIM)
  add_executable(docs_${name} ${CMAKE_CURRENT_BINARY_DIR}/docs_${name}.${suffix})
  target_compile_options(docs_${name} PRIVATE -Wall -O1)
  set_target_properties(docs_${name} PROPERTIES COMPILE_WARNING_AS_ERROR ON)
  target_link_libraries(docs_${name} PRIVATE ${ARGN})
  add_dependencies(tests docs_${name})
  add_test(NAME docs.${name} COMMAND docs_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()
