#include "core/Error.h"
#include "gpu/runtime/CudaCheck.h"
#include "gpu/runtime/Devices.h"

#include <unistd.h>

namespace rangeloom {
namespace {

constexpr const char* forkedProblem =
    "this process was forked from one that had started CUDA, and cannot use it; start it by spawning instead";

std::string versionText(int version)
{
    return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

CudaDevice describe(int device)
{
    cudaDeviceProp properties{};
    int clockKHz = 0;
    checkCuda(cudaGetDeviceProperties(&properties, device), "query the GPU");
    checkCuda(cudaDeviceGetAttribute(&clockKHz, cudaDevAttrMemoryClockRate, device), "query the GPU");
    return {properties.name, fmt::format("{}.{}", properties.major, properties.minor),
            properties.multiProcessorCount, std::int64_t(properties.totalGlobalMem),
            2e-6 * clockKHz * properties.memoryBusWidth / 8};
}

} // namespace

bool isForkedFromCuda()
{
    static const pid_t firstUser = getpid();
    return getpid() != firstUser;
}

CudaFacts cudaFacts()
{
    CudaFacts facts;
    if (isForkedFromCuda())
        return {.problem = forkedProblem};
    int driver = 0, count = 0;
    checkCuda(cudaDriverGetVersion(&driver), "query the driver");
    facts.runtimeVersion = versionText(CUDART_VERSION);
    facts.driverVersion = versionText(driver);
    const cudaError_t status = cudaGetDeviceCount(&count);
    forgetFailure(status);
    if (driver == 0) {
        facts.problem = "no NVIDIA driver is installed";
    } else if (status == cudaErrorInsufficientDriver) {
        facts.problem =
            fmt::format("the NVIDIA driver supports CUDA {}, but this build needs {}; update the driver, or "
                        "build with an older toolkit",
                        facts.driverVersion, facts.runtimeVersion);
    } else if (status == cudaErrorInitializationError) { // the parent used it through another library
        facts.problem = fmt::format("CUDA does not start, which usually means that {}", forkedProblem);
    } else if (status != cudaSuccess || count == 0) {
        facts.problem = fmt::format("the NVIDIA driver offers no GPU: {}", cudaGetErrorString(status));
    }
    for (int device = 0; status == cudaSuccess && device < count; ++device)
        facts.devices.push_back(describe(device));
    return facts;
}

} // namespace rangeloom
