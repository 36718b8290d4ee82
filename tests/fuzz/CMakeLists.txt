add_library(fuzz_targets OBJECT mutate.cpp targets.cpp)
turnbuckle_own(fuzz_targets)
target_compile_options(fuzz_targets PRIVATE -O1)
target_link_libraries(fuzz_targets PUBLIC turnbuckle_app)

add_executable(fuzz_replay replay.cpp)
turnbuckle_own(fuzz_replay)
target_link_libraries(fuzz_replay PRIVATE fuzz_targets)
add_dependencies(fuzz_replay turnbuckle)
add_dependencies(tests fuzz_replay)
foreach(suite seeds findings)
  add_test(NAME fuzz.${suite} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND Python3::Interpreter -B -m unittest -v tests.fuzz.test_${suite})
  set_tests_properties(fuzz.${suite} PROPERTIES ENVIRONMENT
    "TURNBUCKLE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};OMP_WAIT_POLICY=passive")
endforeach()

# Any compiler checks this, but only Clang has the library that calls it.
add_library(fuzz_entry OBJECT fuzzer.cpp)
turnbuckle_own(fuzz_entry)
add_dependencies(tests fuzz_entry)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang OR NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=address")
  return()
endif()

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzz_entry fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
add_dependencies(fuzzer turnbuckle)

# Only the readers report their coverage, so that the fuzzer is not led off into the numerics. The
# sanitizer's run-time library ignores the reports in other programs, so one build serves both.
function(report_coverage target)
  get_target_property(folder ${target} SOURCE_DIR)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB sources ${ARGN})
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
    -fsanitize=fuzzer-no-link)
endfunction()
report_coverage(turnbuckle_core encoding.cpp text.cpp)
report_coverage(turnbuckle_formats *_read.cpp polygon.cpp surface_file.cpp mesh/*_read.cpp
  mesh/cells.cpp mesh/records.cpp mesh/scanner.cpp mesh/source.cpp mesh/vega_*.cpp mesh/vtk_*.cpp)
report_coverage(turnbuckle_multibody checkpoint.cpp validate.cpp)
report_coverage(turnbuckle_fem reduction/*_file*.cpp)
report_coverage(turnbuckle_scene csv.cpp inputs.cpp json_*.cpp read*.cpp soft/checks.cpp
  soft/read_*.cpp urdf/*.cpp recording/recording.cpp recording/records.cpp recording/vtk.cpp)
report_coverage(turnbuckle_app view/replay_page.cpp)
