find_package(CLI11 REQUIRED)
add_executable(rangeloom)
if(RANGELOOM_WINDOW)
    rangeloom_add_sources(rangeloom . EXCEPT "NoWindow.cpp")
    target_link_libraries(rangeloom PRIVATE rangeloom_ui)
else()
    rangeloom_add_sources(rangeloom . EXCEPT "(Window|Render)Command.cpp")
endif()
set_target_properties(rangeloom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rangeloom PRIVATE rangeloom_bench CLI11::CLI11)
add_dependencies(rangeloom rangeloom_shared) # so that a build of the program alone can be installed
set_source_files_properties(Arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1) # CLI11 is slow to compile
