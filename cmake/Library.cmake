# The library is compiled once and linked twice:
#   rangeloom::rangeloom   the shared library, which exports include/rangeloom/ and nothing else
#   rangeloom_internal     the same code as a static library, for the program and the tests
find_package(PkgConfig REQUIRED)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
pkg_check_modules(RangeloomCodecs REQUIRED IMPORTED_TARGET liblzf libpng libtiff-4 libzip yaml-cpp
    libdeflate liblz4 libzstd sqlite3 pugixml)
find_package(BZip2 REQUIRED)
# Not every distribution has LASzip. Without it, a .laz is refused with a way to convert it.
find_path(RANGELOOM_LASZIP_DIR laszip/laszip_api.h DOC "LASzip, for .laz files (liblaszip-dev)")
find_library(RANGELOOM_LASZIP_LIBRARY laszip)
set(has_laszip OFF)
if(RANGELOOM_LASZIP_DIR AND RANGELOOM_LASZIP_LIBRARY)
    set(has_laszip ON)
endif()
message(STATUS "Reading .laz through LASzip: ${has_laszip}")
find_path(RANGELOOM_THRUST_DIR thrust/version.h REQUIRED DOC "Thrust for the CPU backend (libthrust-dev)")
include(${CMAKE_CURRENT_LIST_DIR}/Assets.cmake)

# What it takes to include the internal headers.
add_library(rangeloom_headers INTERFACE)
target_include_directories(rangeloom_headers INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(rangeloom_headers INTERFACE RANGELOOM_VERSION="${PROJECT_VERSION}"
    RANGELOOM_HAS_CUDA=$<BOOL:${RANGELOOM_HAS_CUDA}>
    $<$<COMPILE_LANGUAGE:CXX>:THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB>)
target_link_libraries(rangeloom_headers INTERFACE glm::glm fmt::fmt TBB::tbb)

add_library(rangeloom_objects OBJECT)
target_include_directories(rangeloom_objects PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(rangeloom_objects SYSTEM PRIVATE ${RANGELOOM_THRUST_DIR})
set(dependencies rangeloom_headers nlohmann_json::nlohmann_json PkgConfig::RangeloomCodecs BZip2::BZip2)
target_compile_definitions(rangeloom_objects PRIVATE RANGELOOM_HAS_LASZIP=$<BOOL:${has_laszip}>)
if(has_laszip)
    target_include_directories(rangeloom_objects SYSTEM PRIVATE ${RANGELOOM_LASZIP_DIR})
    list(APPEND dependencies ${RANGELOOM_LASZIP_LIBRARY})
endif()
target_link_libraries(rangeloom_objects PRIVATE ${dependencies} Eigen3::Eigen)
set(objects $<TARGET_OBJECTS:rangeloom_objects>)

if(RANGELOOM_FUZZ)
    rangeloom_add_sources(rangeloom_objects core io)
else()
    rangeloom_add_sources(rangeloom_objects core io gpu sensor sim pipeline EXCEPT "^gpu/runtime/(No)?Cuda")
    rangeloom_add_stages(rangeloom_objects gpu sim)
    if(RANGELOOM_HAS_CUDA)
        file(GLOB cuda_sources CONFIGURE_DEPENDS gpu/runtime/Cuda*.cpp)
        target_sources(rangeloom_objects_cuda PRIVATE ${cuda_sources})
        list(APPEND objects $<TARGET_OBJECTS:rangeloom_objects_cuda>)
        set(cuda_runtime CUDA::cudart_static)
    else()
        target_sources(rangeloom_objects PRIVATE gpu/runtime/NoCuda.cpp)
        set_source_files_properties(gpu/runtime/NoCuda.cpp PROPERTIES
            COMPILE_DEFINITIONS RANGELOOM_NO_CUDA_REASON="${RANGELOOM_NO_CUDA_REASON}")
    endif()
endif()

add_library(rangeloom_internal STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(rangeloom_internal PUBLIC ${dependencies} PRIVATE ${cuda_runtime})

add_library(rangeloom_shared SHARED ${objects})
add_library(rangeloom::rangeloom ALIAS rangeloom_shared)
target_link_libraries(rangeloom_shared PRIVATE ${dependencies} ${cuda_runtime})
# The CUDA runtime and Thrust inside it stay private, so that they cannot clash with the caller's.
target_link_options(rangeloom_shared PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/Exports.map)
target_include_directories(rangeloom_shared INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(rangeloom_shared INTERFACE cxx_std_17)
set_target_properties(rangeloom_shared PROPERTIES OUTPUT_NAME rangeloom EXPORT_NAME rangeloom LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    EXCLUDE_FROM_ALL ${RANGELOOM_FUZZ})
