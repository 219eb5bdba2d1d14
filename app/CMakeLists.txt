add_executable(rangeloom
    main.cpp Arguments.cpp Console.cpp
    BenchCommand.cpp CleanCommand.cpp DevicesCommand.cpp InfoCommand.cpp MergeCommand.cpp ProjectCommand.cpp
    SimulateCommand.cpp UnprojectCommand.cpp WindowCommand.cpp)
set_target_properties(rangeloom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(rangeloom PRIVATE RANGELOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(rangeloom PRIVATE rangeloom_ui CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(rangeloom PROPERTIES UNITY_BUILD ${RANGELOOM_UNITY} UNITY_BUILD_BATCH_SIZE 12)
set_source_files_properties(Arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O1) # CLI11 is slow to compile
