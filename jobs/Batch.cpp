#include "jobs/Batch.h"

#include "core/Parallel.h"
#include "jobs/Projector.h"
#include "jobs/sequence/OpenSequence.h"

#include <thread>

namespace rl {
namespace {

int workersFor(const std::vector<Path>& files, BackendChoice backend)
{
    std::int64_t largest = 1;
    for (const Path& file : files) {
        std::error_code missing;
        const auto size = std::int64_t(std::filesystem::file_size(file, missing));
        largest = std::max(largest, missing ? 0 : size);
    }
    constexpr std::int64_t memoryPerFileByte = 16;
    const std::int64_t affordable = hostMemory().freeBytes / (memoryPerFileByte * largest);
    // One more than there are cores, to fill the time that the others wait for the disk.
    return int(std::clamp<std::int64_t>(std::min(affordable, std::ssize(files)), 1,
                                        backend == BackendChoice::Cuda ? 4 : threadCount() + 1));
}

} // namespace

std::vector<Path> expandInputs(const std::vector<Path>& inputs)
{
    std::vector<Path> files;
    for (const Path& input : inputs) {
        const std::vector<Path> found =
            std::filesystem::is_directory(input) ? scansIn(input) : std::vector{input};
        files.insert(files.end(), found.begin(), found.end());
    }
    return files;
}

DatasetSummary exportScans(const std::vector<Path>& files, const ReadOptions& reading, DatasetOptions options,
                           BackendChoice backend, const Progress& progress)
{
    checkOptions(options.image);
    if (backend == BackendChoice::Cuda)
        makeCudaBackend(); // fails before anything is written
    options.inputs.insert(options.inputs.end(), files.begin(), files.end());
    const ImageParts parts = options.output.parts();
    ReadOptions needed = reading;
    needed.findLabels = parts.points;
    needed.labelsMustFit = true;
    const auto read = [&](std::int64_t i) { return readCloud(files[i], needed, progress.quiet()); };
    const std::string content =
        fmt::format("the scans in {}:{}{}", placeName(files[0]),
                    reading.binFloats ? fmt::format(" --bin-floats {}", *reading.binFloats) : "",
                    reading.labels.empty() ? "" : " --labels");
    Dataset dataset(options, distinctNames(files), content,
                    [&] { return fitSharedModel(std::ssize(files), read, options.image, progress); });
    const ImageOptions shared{.sensor = dataset.model(), .pose = options.image.pose};

    std::atomic<std::int64_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    const auto work = [&] {
        try {
            // Reading a scan takes longer than the CPU needs to project it, so auto never waits for CUDA.
            const auto chosen = chooseBackend(backend, 0);
            Projector projector(*chosen.backend);
            for (std::int64_t i = 0; (i = next++) < std::ssize(files);) {
                dataset.add(
                    i,
                    [&] {
                        return withFile(files[i], [&] {
                            projector.load(read(i));
                            if (const auto& fields = projector.cloud().host().fields;
                                !hasChannel(fields, options.output.channel))
                                failUnknownChannel(fields, options.output.channel);
                            projector.aim(shared);
                            ImageParts wanted = parts;
                            wanted.points |= i % 16 == 0; // for the round-trip error
                            return projector.image(wanted);
                        });
                    },
                    progress);
            }
        } catch (...) {
            next = std::ssize(files);
            const std::lock_guard lock(mutex);
            failure = failure ? failure : std::current_exception();
        }
    };
    if (const int workers = workersFor(files, backend); workers == 1) {
        work();
    } else {
        std::vector<std::jthread> threads;
        threads.reserve(workers);
        for (int i = 0; i < workers; ++i)
            threads.emplace_back([&] { singleThreaded(work); });
    }
    if (failure)
        std::rethrow_exception(failure);
    return dataset.summary();
}

} // namespace rl
