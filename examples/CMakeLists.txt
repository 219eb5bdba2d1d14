# A project of its own, which uses an installed Rangeloom:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.22)
project(RangeloomExamples LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
find_package(rangeloom 0.2 REQUIRED)

add_executable(scan_to_image scan_to_image.cpp)
target_link_libraries(scan_to_image PRIVATE rangeloom::rangeloom)

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    add_executable(submap_views submap_views.cu)
    target_link_libraries(submap_views PRIVATE rangeloom::rangeloom)
    target_compile_features(submap_views PRIVATE cuda_std_17)
else()
    message(STATUS "submap_views is skipped: there is no working CUDA compiler")
endif()
