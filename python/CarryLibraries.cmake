# Copies the libraries that the installed module needs into its package, but for those that every Linux has. Each
# gets a name of its own, or a process would have to share it with another package's, of another version.
set(package ${CMAKE_INSTALL_PREFIX}/rangeloom)
set(module ${package}/${module_name})
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")

set(carried "")
file(MAKE_DIRECTORY ${package}/libs)
foreach(library ${libraries})
    get_filename_component(name ${library} NAME)
    string(REGEX REPLACE "^lib" "librangeloom_" own_name ${name})
    file(COPY_FILE ${library} ${package}/libs/${own_name})
    file(CHMOD ${package}/libs/${own_name} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    execute_process(COMMAND ${patchelf} --set-soname ${own_name} ${package}/libs/${own_name} COMMAND_ERROR_IS_FATAL ANY)
    list(APPEND carried ${package}/libs/${own_name})
    list(APPEND renames --replace-needed ${name} ${own_name})
endforeach()

# Only where the libraries were linked dynamically.
if(carried)
    foreach(file ${module} ${carried})
        execute_process(COMMAND ${patchelf} ${renames} ${file} COMMAND_ERROR_IS_FATAL ANY)
        execute_process(COMMAND ${patchelf} --force-rpath --set-rpath "$ORIGIN:$ORIGIN/libs" ${file}
            COMMAND_ERROR_IS_FATAL ANY)
    endforeach()
endif()
