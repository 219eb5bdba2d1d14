add_library(rangeloom_gpu STATIC Backend.cpp CpuDevice.cpp DepthBuffer.cpp DeviceCloud.cpp Lenses.cpp ScanJudge.cpp
    StreetLayout.cpp VoxelFilter.cpp)
target_link_libraries(rangeloom_gpu PUBLIC rangeloom_core)
add_backend_sources(rangeloom_gpu
    CPU CpuBackend.cpp
    CUDA CudaBackend.cpp CudaDevices.cpp CudaInterop.cpp CudaStages.cu
    NO_CUDA NoCuda.cpp)
