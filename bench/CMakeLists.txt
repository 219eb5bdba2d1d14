add_library(rangeloom_bench STATIC Benchmark.cpp ColdTimer.cpp)
target_link_libraries(rangeloom_bench PUBLIC rangeloom_jobs)
add_backend_sources(rangeloom_bench CPU CpuBaselines.cpp CUDA CudaBaselines.cu NO_CUDA NoCudaBaselines.cpp)
