# Without Fast DDS there is no fastdds_peer, and the test that needs it is listed as skipped.
find_program(FASTDDSGEN fastddsgen)
find_library(FASTCDR fastcdr)
find_library(FASTRTPS fastrtps)
if(NOT (FASTDDSGEN AND FASTCDR AND FASTRTPS))
  return()
endif()

# It runs now, so that the linter finds the headers without a build.
set(idl ${CMAKE_CURRENT_SOURCE_DIR}/messages.idl)
set(made ${CMAKE_CURRENT_BINARY_DIR}/messages)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${idl})
if(${idl} IS_NEWER_THAN ${made}.h)
  execute_process(COMMAND ${FASTDDSGEN} -replace -ppDisable -d ${CMAKE_CURRENT_BINARY_DIR} ${idl}
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()

add_executable(fastdds_peer peer.cc ${made}.cxx ${made}PubSubTypes.cxx)
target_compile_options(fastdds_peer PRIVATE -O0 -w)
target_include_directories(fastdds_peer SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(fastdds_peer PRIVATE ${FASTRTPS} ${FASTCDR})
