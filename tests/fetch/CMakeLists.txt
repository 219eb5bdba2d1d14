# A project that takes Rangeloom from a git URL. scripts/test-package builds it.
cmake_minimum_required(VERSION 3.22)
project(FetchesRangeloom LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(rangeloom GIT_REPOSITORY ${URL} GIT_TAG ${TAG})
FetchContent_MakeAvailable(rangeloom)

add_executable(scan_to_image ${rangeloom_SOURCE_DIR}/examples/scan_to_image.cpp)
target_link_libraries(scan_to_image PRIVATE rangeloom::rangeloom)
