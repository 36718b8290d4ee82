turnbuckle_find(Spectra libspectra-dev 1.0)

target_sources(turnbuckle_fem PRIVATE
  reduction/algebra.cpp reduction/basis.cpp reduction/cubature.cpp reduction/derivatives.cpp
  reduction/lanczos.cpp reduction/model_files.cpp reduction/modes.cpp reduction/nonnegative_fit.cpp
  reduction/polynomial.cpp reduction/poses.cpp reduction/reduction.cpp reduction/rigid_motions.cpp
  reduction/side_file.cpp reduction/structure.cpp reduction/symmetric_eigen.cpp
  reduction/vega_files.cpp reduction/attachments.cpp)
target_link_libraries(turnbuckle_fem PRIVATE $<BUILD_INTERFACE:Spectra::Spectra>)
turnbuckle_kernels(fem reduction/products.cpp)
