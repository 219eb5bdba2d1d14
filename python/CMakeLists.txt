# The Python package. In the build folder it is python/rangeloom/, beside links to its sources.
if(NOT Python_EXECUTABLE AND EXISTS ${PROJECT_BINARY_DIR}/venv) # which scripts/venv made
    set(Python_EXECUTABLE ${PROJECT_BINARY_DIR}/venv/bin/python CACHE FILEPATH "The Python that has nanobind")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/rangeloom)
nanobind_add_module(rangeloom_python NB_DOMAIN rangeloom NOSTRIP NB_SUPPRESS_WARNINGS)
rangeloom_add_sources(rangeloom_python bindings)
set_target_properties(rangeloom_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})
target_link_libraries(rangeloom_python PRIVATE rangeloom_internal)
# The CUDA runtime, Thrust and fmt inside it stay private, so that they cannot clash with PyTorch's.
target_link_options(rangeloom_python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
nanobind_add_stub(rangeloom_python_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
    DEPENDS rangeloom_python)

if(NOT SKBUILD)
    file(MAKE_DIRECTORY ${package})
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/rangeloom rangeloom/*.py rangeloom/py.typed)
    foreach(source ${sources})
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rangeloom/${source} ${package}/${source} SYMBOLIC)
    endforeach()
    return()
endif()

find_program(RANGELOOM_PATCHELF patchelf)
if(NOT RANGELOOM_PATCHELF)
    message(FATAL_ERROR "A wheel needs the program patchelf. On Debian and Ubuntu, scripts/setup installs it.")
endif()
install(TARGETS rangeloom_python DESTINATION rangeloom)
install(FILES ${package}/_core.pyi DESTINATION rangeloom)
install(CODE "set(patchelf [[${RANGELOOM_PATCHELF}]])\nset(module_name $<TARGET_FILE_NAME:rangeloom_python>)")
install(SCRIPT CarryLibraries.cmake)
