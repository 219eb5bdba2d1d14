#include "jobs/sequence/Clean.h"

#include "core/Stopwatch.h"
#include "io/InputFile.h"
#include "io/Labels.h"
#include "io/OutputFile.h"
#include "jobs/sequence/Comparison.h"

#include <map>

namespace rl {
namespace {

constexpr std::int64_t batchScans = 32;
constexpr std::int64_t mostWitnesses = 400;

// A witness must not see through the gaps between its own points, so even rows get pixels that its points
// fill.
SensorModel witnessModel(const Sequence& sequence, const ImageOptions& options, const Progress& progress)
{
    const SharedModel shared = fitSequenceModel(sequence, options, progress);
    SensorModel model = shared.model;
    model.outside = Outside::Drop;
    if (model.beams.empty() && !options.sensor && !options.width && !options.height) {
        const double scale =
            std::min(1.0, std::sqrt(0.5 * double(shared.typicalPoints) / double(model.pixels())));
        model.width = std::max(8, int(model.width * scale));
        model.height = std::max(1, int(model.height * scale));
    }
    return model;
}

// The scans that may see a point of those from `first` to `end`. Where a stop or a slow walk puts very
// many in reach, the nearest in time and an even share of the rest, so that time stays linear in the scans.
std::vector<std::int64_t> witnessesFor(const std::vector<Pose>& poses, std::int64_t first, std::int64_t end,
                                       double apartM)
{
    const glm::dvec3 centre = poses[(first + end) / 2].position;
    double radiusM = 0;
    for (std::int64_t i = first; i < end; ++i)
        radiusM = std::max(radiusM, glm::distance(centre, poses[i].position));
    std::vector<std::int64_t> found;
    for (std::int64_t j = 0; j < std::ssize(poses); ++j) {
        if (glm::distance(centre, poses[j].position) < radiusM + apartM)
            found.push_back(j);
    }
    for (std::int64_t every = 2; std::ssize(found) > mostWitnesses; every *= 2)
        std::erase_if(found, [&](std::int64_t j) {
            return j % every != 0 && (j < first - batchScans || j >= end + batchScans);
        });
    return found;
}

// The witnesses' images on the device. Those that fall out of reach make room for the next.
class WitnessPool {
public:
    explicit WitnessPool(Backend& backend) : m_backend(backend) {}

    // Returns those of `wanted` (in order) that are not yet held.
    std::vector<std::int64_t> retain(const std::vector<std::int64_t>& wanted)
    {
        for (auto held = m_held.begin(); held != m_held.end();) {
            if (std::binary_search(wanted.begin(), wanted.end(), held->first))
                ++held;
            else
                m_spare.push_back(std::move(m_held.extract(held++).mapped()));
        }
        std::vector<std::int64_t> missing;
        std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(missing),
                     [&](std::int64_t j) { return !m_held.contains(j); });
        return missing;
    }

    DeviceArray<Testimony>& add(std::int64_t scan)
    {
        if (m_spare.empty())
            m_spare.emplace_back(m_backend);
        DeviceArray<Testimony>& image = m_held.emplace(scan, std::move(m_spare.back())).first->second;
        m_spare.pop_back();
        return image;
    }

    std::vector<Witness> seeing(const std::vector<Pose>& poses, std::int64_t scan, double apartM) const
    {
        std::vector<Witness> witnesses;
        for (const auto& [j, image] : m_held) {
            if (j != scan && glm::distance(poses[j].position, poses[scan].position) < apartM)
                witnesses.push_back({frameOf(poses[scan].inverse() * poses[j], {}), image.data()});
        }
        return witnesses;
    }

private:
    Backend& m_backend;
    std::map<std::int64_t, DeviceArray<Testimony>> m_held;
    std::vector<DeviceArray<Testimony>> m_spare;
};

// Marks the invalid points in `parts`, and scores the rest.
void record(Cleaning& cleaning, const PointCloud& scan, const Buffer<std::uint8_t>& parts)
{
    for (std::int64_t i = 0; i < scan.size; ++i)
        parts[i] = scan.isValid(i) ? parts[i] : Partition::nowhere;
    cleaning.partition.parts.push_back(parts);
    cleaning.partition.fields.add(scan.fields);
    const Field* labels = findField(scan.fields, "label");
    if (!labels || !isClassLabel(*labels))
        return;
    const Field classes = labels->converted(Scalar::of<std::uint16_t>());
    CleanScore score = cleaning.score.value_or(CleanScore());
    for (std::int64_t i = 0; i < scan.size; ++i) {
        const int label = classes.data<std::uint16_t>()[i];
        const bool moves = label >= 252 && label <= 259, valid = parts[i] != Partition::nowhere;
        score.staticPoints += valid & !moves;
        score.movingPoints += valid & moves;
        score.staticKept += !moves & (parts[i] == Cleaning::staticPart);
        score.movingRemoved += moves & (parts[i] == Cleaning::movingPart);
    }
    cleaning.score = score;
}

constexpr std::uint32_t invalidLabel = 0, staticLabel = 9, movingLabel = 251;

bool holdsOnlyOurLabels(const Path& path)
{
    const InputFile file(path);
    std::vector<std::uint32_t> start(std::min<std::int64_t>(file.size() / 4, 1 << 14));
    file.read(0, start.data(), 4 * std::ssize(start));
    return std::all_of(start.begin(), start.end(), [](std::uint32_t label) {
        return label == invalidLabel || label == staticLabel || label == movingLabel;
    });
}

Path labelPath(const Path& folder, const std::string& scanName)
{
    return folder / "labels" / (scanName + ".label");
}

} // namespace

std::string CleanScore::text() const
{
    if (movingPoints == 0)
        return fmt::format("SA {:.2f}; no point is labelled as moving", staticAccuracy());
    return fmt::format("SA {:.2f}, DA {:.2f}, AA {:.2f}", staticAccuracy(), dynamicAccuracy(),
                       associatedAccuracy());
}

double coreSecondsToClean(const Sequence& sequence)
{
    return double(sequence.size()) * (0.015 + 4e-4 * double(std::min<std::int64_t>(sequence.size(), 120)));
}

Cleaning cleanSequence(const Sequence& sequence, const CleanOptions& options, Backend& backend,
                       const Progress& progress)
{
    sequence.requirePoses();
    const SensorModel model = witnessModel(sequence, options.image, progress);
    const double apartM = 2 * options.thresholds.reachM;
    ScanJudge judge(backend, model, options.thresholds);
    WitnessPool pool(backend);
    Cleaning cleaning;
    const auto read = [&](std::int64_t i) { return progress.check(), inSensorFrame(sequence.read(i)); };
    const auto compute = [&](const auto& work) {
        const Stopwatch watch;
        work();
        backend.finish();
        cleaning.computeMs += watch.ms();
    };
    for (std::int64_t first = 0; first < sequence.size(); first += batchScans) {
        progress.step("Cleaning", double(first), double(sequence.size()));
        const std::int64_t end = std::min(sequence.size(), first + batchScans);
        const std::vector<std::int64_t> missing =
            pool.retain(witnessesFor(sequence.poses, first, end, apartM));
        forEachPrepared(
            std::ssize(missing), [&](std::int64_t k) { return read(missing[k]); },
            [&](std::int64_t k, const PointCloud& scan) {
                compute([&] { judge.testify(scan, pool.add(missing[k])); });
            });
        forEachPrepared(
            end - first, [&](std::int64_t k) { return read(first + k); },
            [&](std::int64_t k, const PointCloud& scan) {
                progress.step("Cleaning", double(first + k), double(sequence.size()));
                Buffer<std::uint8_t> parts;
                compute([&] {
                    parts = judge.judge(scan, sequence.poses[first + k],
                                        pool.seeing(sequence.poses, first + k, apartM));
                });
                record(cleaning, scan, parts);
                if (const std::int64_t stride = options.evidenceStride; stride > 0) {
                    const Buffer<Evidence> all = judge.evidence(), kept((scan.size + stride - 1) / stride);
                    for (std::int64_t i = 0; i < kept.size(); ++i)
                        kept[i] = all[i * stride];
                    cleaning.evidence.push_back(kept);
                }
            });
    }
    cleaning.workingBytes = backend.allocatedBytes();
    return cleaning;
}

void prepareCleanFolder(const Sequence& sequence, const Path& folder)
{
    const InputGuard guard(sequence.inputs);
    std::set<Path> labels;
    for (const std::string& name : sequence.scanNames)
        guard.check(*labels.insert(labelPath(folder, name)).first);
    sequence.checkOutput(folder / "static.pcd");
    sequence.checkOutput(folder / "dynamic.pcd");
    if (!sequence.scanFolder.empty() && isSamePlace(folder, sequence.scanFolder / ".."))
        throw FileError(
            folder,
            "labels written beside the scans would be read as the truth from then on; choose another folder");
    prepareFolder(folder);
    prepareFolder(folder / "labels");
    for (const auto& entry : std::filesystem::directory_iterator(folder / "labels")) {
        if (entry.path().extension() != ".label")
            continue;
        if (!holdsOnlyOurLabels(entry.path()))
            throw FileError(entry.path(),
                            "it holds classes, which the results would replace; choose another folder");
        if (!labels.contains(entry.path()))
            throw FileError(entry.path(), "it is of a scan that this run leaves out, and would not match the "
                                          "new clouds; choose another folder");
    }
    OutputFile::checkWritable(folder / "static.pcd");
}

void saveCleaning(const Sequence& sequence, const Cleaning& cleaning, const Path& folder,
                  const Progress& progress)
{
    prepareCleanFolder(sequence, folder);
    writePartition(sequence, cleaning.partition, {folder / "static.pcd", folder / "dynamic.pcd"}, progress);
    // Not cancelled from here on, so that the labels match the clouds.
    parallelEach(sequence.size(), [&](std::int64_t i) {
        const Buffer<std::uint8_t>& parts = cleaning.partition.parts[i];
        const Buffer<std::uint32_t> labels(parts.size());
        std::transform(parts.begin(), parts.end(), labels.begin(), [](std::uint8_t part) {
            return part == Cleaning::staticPart   ? staticLabel
                   : part == Cleaning::movingPart ? movingLabel
                                                  : invalidLabel;
        });
        writeLabels(labelPath(folder, sequence.scanNames[i]), labels);
    });
}

} // namespace rl
