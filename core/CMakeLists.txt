include(${PROJECT_SOURCE_DIR}/cmake/Assets.cmake)
add_library(rangeloom_core STATIC
    Assets.cpp Buffer.cpp Colours.cpp Error.cpp Field.cpp Parallel.cpp PointCloud.cpp Pose.cpp RangeImage.cpp
    SensorModel.cpp Settings.cpp Simd.cpp Table.cpp Text.cpp)
target_include_directories(rangeloom_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rangeloom_core PUBLIC glm::glm fmt::fmt PRIVATE TBB::tbb)
