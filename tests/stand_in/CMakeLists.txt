# A library that takes the CUDA library's place, so that the GPU's tests run without a GPU.
function(add_stand_in name)
  add_library(${name} MODULE collision.cpp device.cpp memory.cpp particles.cpp reduced.cpp)
  turnbuckle_own(${name})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_compile_definitions(${name} PRIVATE TURNBUCKLE_CHECK_SPANS)
  target_compile_options(${name} PRIVATE -O1 ${ARGN})
  target_link_libraries(${name} PRIVATE turnbuckle_solvers)
  add_dependencies(tests ${name})
endfunction()

# As on a GPU, so that the balls have the CPU's bits.
set_property(SOURCE collision.cpp PROPERTY COMPILE_OPTIONS -ffp-contract=off)

# add_stand_in_test(NAME LIBRARY TEAM SCRATCH COMMAND...)
function(add_stand_in_test name library team scratch)
  add_test(NAME stand_in.${name} COMMAND ${ARGN} --gtest_brief=1)
  set_property(TEST stand_in.${name} PROPERTY ENVIRONMENT TURNBUCKLE_REQUIRE_GPU=1
    TURNBUCKLE_CUDA_LIBRARY=$<TARGET_FILE:${library}> STAND_IN_TEAM=${team}
    STAND_IN_SCRATCH=${scratch})
  set_property(TEST stand_in.${name} PROPERTY ENVIRONMENT_MODIFICATION
    TSAN_OPTIONS=path_list_append:halt_on_error=1)
endfunction()

# With an H100's scratch the factors fit; with less only vectors and windows do, and then nothing.
# The script runs the serial team with an H100's.
add_stand_in(stand_in)
add_stand_in_test(reversed stand_in reversed 228352 solvers_tests --gtest_filter=*cuda*)
add_stand_in_test(little_scratch stand_in reversed 12000 solvers_tests --gtest_filter=*cuda*)
add_stand_in_test(no_scratch stand_in serial 0 solvers_tests --gtest_filter=*cuda*)
add_stand_in_test(mechanisms stand_in reversed 228352 scene_tests --gtest_filter=*cuda*)
add_stand_in_test(balls stand_in reversed 228352 balls_tests --gtest_filter=*cuda*)
add_stand_in_test(pbd stand_in reversed 228352 pbd_tests --gtest_filter=*cuda*)
add_stand_in_test(springs stand_in reversed 228352 springs_tests --gtest_filter=*cuda*)
add_stand_in_test(fem stand_in reversed 228352 fem_tests --gtest_filter=*cuda*)
add_stand_in_test(fem_no_scratch stand_in serial 0 fem_tests --gtest_filter=*cuda*)

add_test(NAME stand_in.gpu_script COMMAND ${PROJECT_SOURCE_DIR}/tools/gpu.sh ${PROJECT_BINARY_DIR}
  ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/report.md)
set_tests_properties(stand_in.gpu_script PROPERTIES LABELS build
  ENVIRONMENT TURNBUCKLE_CUDA_LIBRARY=$<TARGET_FILE:stand_in>)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()

# The kernels run in the stand-in, so only it needs ThreadSanitizer's instrumentation.
set(tsan -fsanitize=thread -g1)
add_stand_in(stand_in_tsan ${tsan})
add_executable(solvers_tsan_tests ../support/allocations.cpp)
target_link_libraries(solvers_tsan_tests PRIVATE solvers_cases)
add_executable(balls_tsan_tests ../support/allocations.cpp)
target_link_libraries(balls_tsan_tests PRIVATE balls_cases)
add_executable(pbd_tsan_tests ../support/allocations.cpp)
target_link_libraries(pbd_tsan_tests PRIVATE pbd_cases)
# With its own copy of the channel, which is then instrumented.
add_executable(springs_tsan_tests
  ../support/allocations.cpp ${PROJECT_SOURCE_DIR}/collision/soft/haptic_channel.cpp)
target_link_libraries(springs_tsan_tests PRIVATE springs_cases)
add_executable(fem_tsan_tests ../support/allocations.cpp)
target_link_libraries(fem_tsan_tests PRIVATE fem_cases)
add_executable(planted_race planted_race.cpp)
target_link_libraries(planted_race PRIVATE turnbuckle_core)
foreach(program solvers_tsan_tests balls_tsan_tests pbd_tsan_tests springs_tsan_tests fem_tsan_tests
    planted_race)
  turnbuckle_own(${program})
  target_compile_options(${program} PRIVATE ${tsan})
  target_link_options(${program} PRIVATE ${tsan})
  add_dependencies(tests ${program})
endforeach()

set(launcher ${PROJECT_SOURCE_DIR}/tools/with_fixed_addresses.sh)
add_test(NAME stand_in.planted_race COMMAND ${launcher} $<TARGET_FILE:planted_race>)
set_tests_properties(stand_in.planted_race PROPERTIES PASS_REGULAR_EXPRESSION "data race")
set(kernel_tests ${launcher} $<TARGET_FILE:solvers_tsan_tests> --gtest_filter=Kernels.*cuda*)
add_stand_in_test(threads_3 stand_in_tsan 3 228352 ${kernel_tests})
add_stand_in_test(threads_5_little_scratch stand_in_tsan 5 1500 ${kernel_tests})
add_stand_in_test(threads_7_no_scratch stand_in_tsan 7 0 ${kernel_tests})
add_stand_in_test(balls_threads_3 stand_in_tsan 3 228352 ${launcher}
  $<TARGET_FILE:balls_tsan_tests> --gtest_filter=BallsOnGpu.Kernels*:*Finder.Says*cuda)
add_stand_in_test(pbd_threads_3 stand_in_tsan 3 228352 ${launcher}
  $<TARGET_FILE:pbd_tsan_tests> --gtest_filter=PbdOnGpu.Kernels*)
add_stand_in_test(springs_threads_3 stand_in_tsan 3 228352 ${launcher}
  $<TARGET_FILE:springs_tsan_tests> --gtest_filter=SpringsOnGpu.*:Haptics.TwoThreads*)
add_stand_in_test(fem_threads_3 stand_in_tsan 3 228352 ${launcher}
  $<TARGET_FILE:fem_tsan_tests> --gtest_filter=*OnGpu.Kernels*)
