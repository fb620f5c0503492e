# CPack runs this once the program is built.
execute_process(COMMAND ${CPACK_TAGD_SCRIPT} ${CPACK_TAGD_PROGRAM} OUTPUT_VARIABLE undeclared
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX REPLACE "([^\n]+)\n" ", \\1" undeclared "${undeclared}")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS "${undeclared}")
