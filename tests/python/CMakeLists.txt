add_dependencies(tests turnbuckle_python)

# Each test_NAME.py is the test python.NAME.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM suites REPLACE "^test_(.*)\\.py$" "\\1")
set(environment OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1
  TURNBUCKLE=$<TARGET_FILE:turnbuckle>
  PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/support)
foreach(suite IN LISTS suites)
  add_test(NAME python.${suite} COMMAND Python::Interpreter -m pytest -q -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py)
  set_tests_properties(python.${suite} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
set_tests_properties(python.wheel PROPERTIES LABELS build)
# The compiler's name and the locale are in the cache's keys.
set_property(TEST python.wheel APPEND PROPERTY ENVIRONMENT
  CXX=${CMAKE_CXX_COMPILER} PYTHONCOERCECLOCALE=0)
