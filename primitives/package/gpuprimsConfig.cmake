# Defines gpuprims::gpuprims (shared), gpuprims::static and, if it is installed, gpuprims::nccl.
if(TARGET gpuprims::gpuprims)
  return()
endif()

function(_gpuprims_import target kind file links)
  get_filename_component(prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  if(EXISTS "${prefix}/lib/${file}")
    add_library(${target} ${kind} IMPORTED)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${prefix}/lib/${file}"
      INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
      INTERFACE_LINK_LIBRARIES "${links}")
  endif()
endfunction()

_gpuprims_import(gpuprims::gpuprims SHARED libgpuprims.so "")
_gpuprims_import(gpuprims::static STATIC libgpuprims.a "dl;rt;pthread")
_gpuprims_import(gpuprims::nccl SHARED libgpuprims_nccl.so gpuprims::gpuprims)
