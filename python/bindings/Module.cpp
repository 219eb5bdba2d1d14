#include "python/bindings/Module.h"

#include "gpu/runtime/Devices.h"

NB_MODULE(_core, module) // NOLINT(performance-unnecessary-value-param): the macro's
{
    using namespace rangeloom;
    using namespace rangeloom::python;
    nb::set_leak_warnings(false); // a cache of each thread's projectors may outlive the interpreter
    translateErrors();
    CallScope::watchForExit();
    module.attr("version") = RANGELOOM_VERSION;
    module.def("limit_threads", limitThreads, "threads"_a.none());
    module.def("limit_gpu_memory", limitGpuMemory, "bytes"_a.none());
    module.def("why_no_cuda", [] { return withoutGil([] { return cudaFacts().problem; }); });

    nb::class_<Context>(module, "Context")
        .def_static("cpu", Context::cpu)
        .def_static(
            "cuda",
            [](std::uintptr_t stream, std::optional<int> device) {
                // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give a stream as a number
                auto* handle = reinterpret_cast<CUstream_st*>(stream);
                return withoutGil([&] { return Context::cuda(handle, device); });
            },
            "stream"_a, "device"_a.none());
    bindModels(module);
    bindClouds(module);
    bindImages(module);
    bindBatches(module);
    bindSequences(module);
}
