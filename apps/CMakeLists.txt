turnbuckle_find(CLI11 libcli11-dev)
turnbuckle_find(nlohmann_json nlohmann-json3-dev 3.9)

find_path(THREE_DIR three.min.js PATHS /usr/share/javascript/three DOC "three.js, release 111")
if(THREE_DIR)
  set(three_script ${THREE_DIR}/three.min.js)
endif()
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS view/page/*)
add_custom_command(OUTPUT assets.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=assets.cpp -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/view/page
    -DTHREE_DIR=${THREE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/view/embed.cmake
  DEPENDS view/embed.cmake ${page_files} ${three_script} VERBATIM)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp PROPERTY COMPILE_OPTIONS
  -Wno-overlength-strings -Wno-trigraphs)

# The Python extension links this too, for the command and the pages.
add_library(turnbuckle_app STATIC
  command_line.cpp equilibrium.cpp info.cpp mesh_info.cpp report.cpp run.cpp scene_file.cpp
  solve.cpp mode_files.cpp model_info.cpp options.cpp reduce.cpp running.cpp solid_choice.cpp
  system.cpp view/matrix_page.cpp view/page.cpp view/replay_page.cpp view/view.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
turnbuckle_own(turnbuckle_app)
target_link_libraries(turnbuckle_app
  PUBLIC turnbuckle_scene fmt::fmt nlohmann_json::nlohmann_json PRIVATE CLI11::CLI11)

add_executable(turnbuckle main.cpp)
turnbuckle_own(turnbuckle)
target_link_libraries(turnbuckle PRIVATE turnbuckle_app)
if(TARGET turnbuckle_cuda)
  add_dependencies(turnbuckle turnbuckle_cuda)
endif()
