add_library(rangeloom_bench STATIC Benchmark.cpp ColdTimer.cpp)
target_link_libraries(rangeloom_bench PUBLIC rangeloom_jobs)
add_backend_sources(rangeloom_bench CPU CpuBaselines.cpp CUDA CudaBaselines.cu NO_CUDA NoCudaBaselines.cpp)
if(RANGELOOM_SANITIZE) # Thrust's sort binds a null reference to its own empty policy type
    set_source_files_properties(CpuBaselines.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=null)
endif()
