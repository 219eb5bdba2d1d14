find_package(Qt6 REQUIRED COMPONENTS Test)

add_executable(rangeloom_tests
    support/Fixtures.cpp support/Program.cpp support/Suites.cpp support/WindowDriver.cpp
    BatchTest.cpp CleaningTest.cpp CommandsTest.cpp ExportTest.cpp FailuresTest.cpp GpuMemoryTest.cpp MonkeyTest.cpp
    ParityTest.cpp ProjectionTest.cpp PublicDataTest.cpp ReadingTest.cpp ScreenPathTest.cpp SensorsTest.cpp
    SequenceTest.cpp WindowTest.cpp)
set_target_properties(rangeloom_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} AUTOMOC ON
    UNITY_BUILD ${RANGELOOM_UNITY} UNITY_BUILD_BATCH_SIZE 10)
target_compile_options(rangeloom_tests PRIVATE -O1)
target_link_libraries(rangeloom_tests PRIVATE rangeloom_ui Qt6::Test PkgConfig::Codecs)
add_dependencies(rangeloom_tests rangeloom)

# The program lists its own suites. One that cannot run here exits with 77, which CTest shows as skipped.
file(GENERATE OUTPUT Suites.cmake CONTENT [[
set(program "$<TARGET_FILE:rangeloom_tests>")
execute_process(COMMAND "${program}" OUTPUT_VARIABLE suites COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" suites "${suites}")
foreach(suite ${suites})
    add_test(${suite} "${program}" ${suite})
    set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500)
    if(suite MATCHES "cuda$") # some fill or measure the GPU's memory
        set_tests_properties(${suite} PROPERTIES RUN_SERIAL ON)
    endif()
endforeach()
]])
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/Suites.cmake)
