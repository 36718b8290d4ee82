turnbuckle_module(multibody
  applied_forces.cpp assembly.cpp batch_integrator.cpp builder.cpp burdens.cpp checkpoint.cpp
  compile.cpp constraints.cpp coordinates.cpp course.cpp dynamics.cpp equations.cpp frame.cpp
  free_spins.cpp gauge.cpp integrator.cpp linearise.cpp mass.cpp model.cpp null_space.cpp
  reactions.cpp row.cpp starting.cpp statics.cpp stepper.cpp tangent.cpp
  turn_counter.cpp validate.cpp welding.cpp
  contact/contact_set.cpp contact/contact_solver.cpp contact/detector.cpp contact/loads.cpp
  contact/look_ahead.cpp contact/plan.cpp contact/point.cpp
  forces/cylinder.cpp forces/laws.cpp forces/loads.cpp forces/springs.cpp
  joints/couplings.cpp joints/kinds.cpp joints/misalignment.cpp joints/pairs.cpp
  joints/rolling_disc.cpp joints/writer.cpp
  links/link.cpp links/link_forces.cpp
  schemes/conserving.cpp schemes/contact_step.cpp schemes/implicit.cpp
  schemes/newmark.cpp schemes/runge_kutta.cpp)
turnbuckle_eigen(multibody)
