# Sources are found by folder, so a new file needs no entry in any list.

# Adds every .cpp of the folders to a target, except those named after EXCEPT (a regular expression).
function(rangeloom_add_sources target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "")
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${RANGELOOM_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(folder ${arg_UNPARSED_ARGUMENTS})
        file(GLOB_RECURSE files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*.cpp)
        if(arg_EXCEPT)
            list(FILTER files EXCLUDE REGEX ${arg_EXCEPT})
        endif()
        foreach(file ${files})
            get_filename_component(group ${file} DIRECTORY)
            string(MAKE_C_IDENTIFIER "folder_${group}" group)
            target_sources(${target} PRIVATE ${file})
            set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
        endforeach()
    endforeach()
endfunction()

# Compiles every *Stage.h of the folders for each backend: by the C++ compiler into the target, and by nvcc
# into the object library ${target}_cuda. The two are kept apart because the first uses the system's Thrust
# and the second the toolkit's.
function(rangeloom_add_stages target)
    set(includes "")
    foreach(folder ${ARGN})
        file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${folder}/*Stage.h)
        foreach(header ${headers})
            string(APPEND includes "#include \"${header}\"\n")
        endforeach()
    endforeach()
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}_stages)
    file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "#include \"gpu/runtime/CpuSystem.h\"\n@includes@" @ONLY)
    target_sources(${target} PRIVATE ${stem}.cpp)
    if(RANGELOOM_SANITIZE) # Thrust's algorithms bind a null reference to their own empty policy type
        set_source_files_properties(${stem}.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=null)
    endif()
    if(RANGELOOM_HAS_CUDA)
        file(CONFIGURE OUTPUT ${stem}.cu CONTENT "#include \"gpu/runtime/CudaSystem.cuh\"\n@includes@" @ONLY)
        add_library(${target}_cuda OBJECT ${stem}.cu)
        target_link_libraries(${target}_cuda PRIVATE rangeloom_headers CUDA::cudart_static)
    endif()
endfunction()
