turnbuckle_find(nlohmann_json nlohmann-json3-dev 3.9)
turnbuckle_find(pugixml libpugixml-dev)

turnbuckle_module(scene
  ball_run.cpp cell.cpp csv.cpp groups.cpp inputs.cpp json_parse.cpp json_value.cpp
  probe_columns.cpp probe_log.cpp read_balls.cpp read_bodies.cpp read_contact.cpp read_forces.cpp
  read_joints.cpp read_probes.cpp read_robots.cpp read_scene.cpp read_shapes.cpp reader.cpp
  results.cpp run.cpp run_loop.cpp run_simulation.cpp
  names.cpp simulation.cpp
  links/add_links.cpp links/link_checks.cpp links/link_method.cpp links/link_shape.cpp
  recording/description.cpp recording/picture.cpp recording/recorder.cpp recording/recording.cpp
  recording/records.cpp recording/subjects.cpp recording/surfaces.cpp recording/vtk.cpp
  recording/drawn.cpp recording/soft_subject.cpp snapshot/channel.cpp snapshot/display.cpp
  soft/checks.cpp soft/coupling.cpp soft/read_deformable.cpp soft/read_mesh.cpp soft/read_tool.cpp
  soft/read_model.cpp
  soft/fem_method.cpp soft/pbd_method.cpp soft/soft_scene.cpp soft/spring_method.cpp
  urdf/build.cpp urdf/filter.cpp urdf/parse.cpp urdf/shapes.cpp urdf/start.cpp
  urdf/tree.cpp)
turnbuckle_eigen(scene)
target_link_libraries(turnbuckle_scene PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
turnbuckle_link(scene pugixml pugixml::pugixml)
