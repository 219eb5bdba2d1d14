#include "app/Arguments.h"
#include "app/Console.h"
#include "gpu/runtime/Backend.h"
#include "gpu/runtime/Devices.h"

namespace rangeloom {

void runDevices(const Arguments& arguments)
{
    const CudaFacts facts = cudaFacts();
    const auto [backend, reason] = chooseBackend(arguments.backend);
    const MemoryUse memory = backend->memory();
    if (arguments.json) {
        Json gpus = Json::array();
        for (const CudaDevice& gpu : facts.devices) {
            gpus.push_back({{"name", gpu.name},
                            {"compute_capability", gpu.computeCapability},
                            {"multiprocessors", gpu.multiprocessors},
                            {"memory_bytes", gpu.totalBytes},
                            {"bandwidth_gb_s", gpu.bandwidthGBs}});
        }
        const auto version = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
        return printJson({{"backend", backend->name()},
                          {"reason", reason},
                          {"memory_free_bytes", memory.freeBytes},
                          {"memory_total_bytes", memory.totalBytes},
                          {"cpu", cpuDescription()},
                          {"cuda_runtime", version(facts.runtimeVersion)},
                          {"cuda_driver", version(facts.driverVersion)},
                          {"gpus", gpus}});
    }
    const auto version = [](const std::string& text) { return text.empty() ? "none" : text; };
    printLine("CPU      " + cpuDescription());
    printLine(fmt::format("CUDA     runtime {}, driver {}", version(facts.runtimeVersion),
                          version(facts.driverVersion)));
    for (const CudaDevice& gpu : facts.devices) {
        printLine(fmt::format("GPU      {}: compute capability {}, {} multiprocessors, {}, {:.0f} GB/s",
                              gpu.name, gpu.computeCapability, gpu.multiprocessors,
                              bytesText(double(gpu.totalBytes)), gpu.bandwidthGBs));
    }
    printLine(fmt::format("backend  {}, since {}", backend->name(), reason));
    printLine(fmt::format("memory   {} free of {}", bytesText(double(memory.freeBytes)),
                          bytesText(double(memory.totalBytes))));
}

} // namespace rangeloom
