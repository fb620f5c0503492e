# tagd_default_architectures(RESULT NVCC PROCESSOR): real code for the GPUs of this machine, so that
# the driver compiles nothing at start-up. Where none shows, as in a container's build, a guess.
function(tagd_default_architectures result nvcc processor)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE gpus RESULT_VARIABLE failed ERROR_QUIET TIMEOUT 20)
  set(chosen "")
  if(NOT failed)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" gpus "${gpus}")
    foreach(gpu IN LISTS gpus)
      string(REPLACE "." "" number ${gpu})
      if(number GREATER_EQUAL 80 AND known MATCHES "sm_${number}\n")
        list(APPEND chosen ${number}-real)
      endif()
    endforeach()
    list(REMOVE_DUPLICATES chosen)
  endif()

  if(NOT chosen AND processor STREQUAL "aarch64")
    set(chosen 87-real) # Orin
    if(known MATCHES "sm_110\n")
      list(APPEND chosen 110-real) # Thor
    endif()
  elseif(NOT chosen AND SKBUILD)
    set(chosen 80) # pip's user waits for each one. A driver compiles its PTX for Hopper and later.
  elseif(NOT chosen)
    set(chosen 80-real 90) # Real code from Ampere to Hopper, and PTX for what comes after.
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()

# tagd_architecture_names(RESULT ARCHITECTURE...): CMake's "87-real;90" as nvcc names it, which is
# "sm_87 sm_90 compute_90".
function(tagd_architecture_names result)
  list(TRANSFORM ARGN REPLACE "^([0-9]+[a-z]?)$" "sm_\\1 compute_\\1")
  list(TRANSFORM ARGN REPLACE "^(.+)-real$" "sm_\\1")
  list(TRANSFORM ARGN REPLACE "^(.+)-virtual$" "compute_\\1")
  list(JOIN ARGN " " names)
  set(${result} "${names}" PARENT_SCOPE)
endfunction()
