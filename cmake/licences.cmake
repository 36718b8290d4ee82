# NOTICE names what is linked in. This installs the terms of the very releases that were used, where
# Debian has them. It takes install()'s own arguments.
function(turnbuckle_install_licences)
  foreach(name libcli11-dev libeigen3-dev libfast-float-dev libfmt-dev libjs-three
      libopenblas-serial-dev libpugixml-dev libspectra-dev libthrust-dev nlohmann-json3-dev)
    install(FILES /usr/share/doc/${name}/copyright RENAME ${name}.txt ${ARGN} OPTIONAL)
  endforeach()
endfunction()
