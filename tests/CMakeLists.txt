find_package(Qt6 REQUIRED COMPONENTS Test)
set(CMAKE_AUTOMOC ON)
add_compile_options(-O1)
file(COPY released DESTINATION ${PROJECT_BINARY_DIR})

# What every suite uses. It calls only the public interface, so it can link with either form of the library.
add_library(rangeloom_test_basics STATIC support/Basics.cpp support/Program.cpp support/Suites.cpp)
set_target_properties(rangeloom_test_basics PROPERTIES UNITY_BUILD ${RANGELOOM_UNITY})
target_link_libraries(rangeloom_test_basics PUBLIC rangeloom_headers Qt6::Test)

add_library(rangeloom_test_fixtures STATIC support/BoxWorld.cpp support/Fixtures.cpp support/LabelledScene.cpp
    support/SeededViews.cpp support/Sweeps.cpp)
set_target_properties(rangeloom_test_fixtures PROPERTIES UNITY_BUILD ${RANGELOOM_UNITY})
target_link_libraries(rangeloom_test_fixtures PUBLIC rangeloom_test_basics rangeloom_internal)

# Each folder is one program, rangeloom_FOLDER_tests, which lists its own suites. A suite that cannot run here
# exits with 77, which CTest shows as skipped.
function(rangeloom_add_tests folder)
    set(target rangeloom_${folder}_tests)
    add_executable(${target})
    rangeloom_add_sources(${target} ${folder})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${target} PRIVATE ${ARGN})
    add_dependencies(${target} rangeloom)
    string(CONFIGURE [[
set(program "$<TARGET_FILE:@target@>")
execute_process(COMMAND "${program}" OUTPUT_VARIABLE suites COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" suites "${suites}")
foreach(suite ${suites})
    add_test(${suite} "${program}" ${suite})
    set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500)
    if("@folder@" STREQUAL "window") # two windows would take the keyboard and the mouse from each other
        set_tests_properties(${suite} PROPERTIES RESOURCE_LOCK display)
    endif()
    if(suite MATCHES "cuda$") # some fill or measure the GPU's memory
        set_tests_properties(${suite} PROPERTIES RUN_SERIAL ON)
    endif()
endforeach()
]] script @ONLY)
    file(GENERATE OUTPUT ${target}.cmake CONTENT "${script}")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/${target}.cmake)
endfunction()

add_library(rangeloom_test_main OBJECT support/Main.cpp)
target_link_libraries(rangeloom_test_main PUBLIC rangeloom_test_basics)

rangeloom_add_tests(interface rangeloom_test_main rangeloom::rangeloom $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)
rangeloom_add_tests(library rangeloom_test_main rangeloom_test_fixtures)
rangeloom_add_tests(commands rangeloom_test_main rangeloom_test_fixtures)
target_compile_definitions(rangeloom_commands_tests PRIVATE RANGELOOM_HAS_WINDOW=$<BOOL:${RANGELOOM_WINDOW}>)
if(RANGELOOM_WINDOW)
    rangeloom_add_tests(window rangeloom_test_fixtures rangeloom_ui)
    target_sources(rangeloom_window_tests PRIVATE ../app/Flags.cpp) # for the options that the window copies
    set_source_files_properties(../app/Flags.cpp PROPERTIES SKIP_AUTOMOC ON)
endif()

# Each file of python/ is one suite of pytest's.
if(RANGELOOM_PYTHON)
    find_package(Python REQUIRED COMPONENTS Interpreter)
    file(GLOB files CONFIGURE_DEPENDS python/test_*.py)
    foreach(file ${files})
        string(REGEX REPLACE ".*/test_(.*)\\.py" "python.\\1" suite ${file})
        add_test(NAME ${suite} COMMAND ${Python_EXECUTABLE} -B -m pytest --quiet ${file})
        set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 1500 ENVIRONMENT
            "PYTHONPATH=${PROJECT_BINARY_DIR}/python;RANGELOOM_PROGRAM=$<TARGET_FILE:rangeloom>")
    endforeach()
    set_tests_properties(python.cuda PROPERTIES RUN_SERIAL ON)
endif()
