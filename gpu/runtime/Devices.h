// Facts about the machine's processors, for the device panel and `rangeloom devices`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace rangeloom {

struct CudaDevice {
    std::string name;
    std::string computeCapability;
    int multiprocessors = 0;
    std::int64_t totalBytes = 0;
    double bandwidthGBs = 0; // the memory's peak
};

struct CudaFacts {
    std::string runtimeVersion, driverVersion; // empty where there is none
    std::vector<CudaDevice> devices;           // the first is the one used
    std::string problem;                       // why there are none
};

CudaFacts cudaFacts();

// "AMD EPYC, 2 threads, AVX2"
std::string cpuDescription();

} // namespace rangeloom
