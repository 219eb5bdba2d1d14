#include "pipeline/scans/ScanSource.h"

#include "core/Interpolation.h"
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "io/clouds/CleanedClouds.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/files/OutputFile.h"
#include "io/recordings/RecordedClouds.h"
#include "pipeline/scans/Carrier.h"
#include "pipeline/scans/Deskew.h"

#include <map>

namespace rangeloom {
namespace {

// Poses that come faster than the scans have the motion within each sweep. They stay, and move as the scans
// around them do.
Trajectory movedTrajectory(const ScanSource& scans, std::vector<Pose> poses)
{
    const Trajectory& old = *scans.trajectory;
    std::vector<double> timesS = scans.timesS;
    if (!scans.hasFasterPoses())
        return Trajectory(poses, timesS);
    std::vector<Pose> changes(poses.size());
    for (size_t i = 0; i < poses.size(); ++i)
        changes[i] = scans.poses[i].inverse() * poses[i];
    const Trajectory change(changes, timesS);
    const std::vector<double>& scanTimes = change.timesS();
    for (size_t i = 0; i < old.poses().size(); ++i) {
        const double timeS = old.timesS()[i];
        if (std::abs(scanTimes[nearestInTime(scanTimes, timeS)] - timeS) < sameMomentS)
            continue;
        poses.push_back(old.poses()[i] *
                        change.extrapolated(std::clamp(timeS, scanTimes.front(), scanTimes.back())));
        timesS.push_back(timeS);
    }
    return Trajectory(poses, timesS);
}

// The file whose stem its labels have. A scan with none of its own has its name.
Path labelledName(const ScanSource& scans, std::int64_t index)
{
    return scans.files.empty() ? Path(scans.scanNames[index] + ".scan") : scans.files[index];
}

} // namespace

// A recording that was opened without its poses has read no stamps yet.
std::optional<double> ScanSource::timeOf(std::int64_t index) const
{
    if (!timesS.empty())
        return timesS[index];
    return isRecorded() ? std::optional(secondsOfStamp(stored->stampNs(numbers[index]))) : std::nullopt;
}

std::vector<std::int64_t> ScanSource::allStampsNs(const Progress& progress) const
{
    constexpr std::int64_t neighbours = 64; // which may share a chunk
    std::vector<std::int64_t> stamps(isRecorded() ? stored->count : 0);
    std::atomic<std::int64_t> done = 0;
    parallelChunks(std::ssize(stamps), neighbours, [&](std::int64_t first, std::int64_t end) {
        for (std::int64_t number = first; number < end; ++number) {
            progress.step("Reading the stamps", double(done++), double(stamps.size()));
            stamps[number] = stored->stampNs(number);
        }
    });
    return stamps;
}

ScanSource ScanSource::frames(std::int64_t first, std::int64_t end) const
{
    end = std::min(end, size());
    if (first < 0 || first >= end)
        fail<UsageError>("Sequence::frames takes none of the {} {}", size(),
                         hasOnlyPoses ? "poses" : "scans");
    ScanSource part = *this;
    const auto cut = [&](auto& values) {
        if (!values.empty())
            values = {values.begin() + first, values.begin() + end};
    };
    cut(part.scanNames);
    cut(part.poses);
    cut(part.truePoses);
    cut(part.timesS);
    cut(part.files);
    cut(part.numbers);
    if (part.size() < size())
        part.agreement.reset();
    part.cutFrom = cutFrom ? cutFrom : std::make_shared<ScanSource>(*this);
    part.firstInWhole += first;
    part.readPoints = [all = part.cutFrom, offset = part.firstInWhole](std::int64_t index,
                                                                       const Progress& progress) {
        return all->readPoints(offset + index, progress);
    };
    return part;
}

ScanSource ScanSource::numberedFrames(std::int64_t first, std::int64_t end) const
{
    const auto placeOf = [&](std::int64_t number) {
        return std::ranges::lower_bound(numbers, number) - numbers.begin();
    };
    return stored ? frames(placeOf(first), placeOf(end)) : frames(first, end);
}

bool ScanSource::hasFasterPoses() const
{
    constexpr double fasterBy = 1.5;
    return trajectory->timesS().size() > 1 &&
           fasterBy * typicalStep(trajectory->timesS()) < typicalStep(whole().timesS);
}

namespace {

// The frames that `part` takes, of a changed copy of its whole sequence.
ScanSource sameFramesOf(ScanSource changed, const ScanSource& part)
{
    changed.trustsPoses = part.trustsPoses;
    changed.agreement.reset();
    return part.cutFrom ? changed.frames(part.firstInWhole, part.firstInWhole + part.size()) : changed;
}

} // namespace

ScanSource ScanSource::withPoses(const std::vector<Pose>& newPoses) const
{
    if (newPoses.empty())
        fail<UsageError>("this needs a pose for each scan");
    validatePoses(newPoses, size());
    ScanSource all = whole();
    all.poses.resize(all.size());
    std::copy(newPoses.begin(), newPoses.end(), all.poses.begin() + firstInWhole);
    all.trajectory = std::make_shared<Trajectory>(movedTrajectory(whole(), all.poses));
    return sameFramesOf(std::move(all), *this);
}

ScanSource ScanSource::withoutCarrier(const CarrierBox& box) const
{
    checkCarrier(box);
    ScanSource all = whole();
    all.carrier = box;
    return sameFramesOf(std::move(all), *this);
}

Path findPredictions(const Path& given, std::int64_t scans)
{
    if (!isThere(given))
        throw FileError(given, "there is no such file or folder of predictions");
    if (!isFolder(given) && scans > 1)
        throw FileError(given, fmt::format("it is of one scan, and there are {}; name the folder that has a "
                                           ".label for each",
                                           scans));
    if (extensionOf(given) == ".npy" || extensionOf(given) == ".npz")
        throw FileError(given, "predictions are .label files, with a uint32 for each point and no header");
    if (isFolder(given / "predictions"))
        return given / "predictions";
    return isFolder(given / "labels") && holdsCleaning(given) ? given / "labels" : given;
}

ScanSource ScanSource::withPredictions(const Path& given) const
{
    ScanSource all = whole();
    all.predictions = findPredictions(given, size());
    for (std::int64_t i = 0; i < size(); ++i)
        all.inputs.push_back(all.predictionsOf(firstInWhole + i));
    return cutFrom ? sameFramesOf(std::move(all), *this) : all;
}

PointCloud ScanSource::read(std::int64_t index, Labels labels, const Progress& progress) const
{
    const PointCloud asStored = readPoints(index, progress);
    PointCloud scan =
        deskews ? withFile(pathOf(index), [&] { return deskewed(whole(), firstInWhole + index, asStored); })
                : asStored;
    if (carrier)
        dropCarrier(scan, asStored, *carrier);
    if (labels == Labels::Read && labelsOf(index))
        append(scan.notes, addLabels(scan.fields, scan.size, labelledName(*this, index), reading.labels));
    if (labels == Labels::Read && !predictions.empty())
        addPredictions(scan.fields, scan.size, predictionsOf(index));
    return scan;
}

Path ScanSource::predictionsOf(std::int64_t index) const
{
    return findLabels(labelledName(*this, index), predictions).value();
}

std::optional<Path> ScanSource::labelsOf(std::int64_t index) const
{
    return files.empty() && reading.labels.empty() ? std::nullopt
                                                   : findLabels(labelledName(*this, index), reading.labels);
}

Path ScanSource::pathOf(std::int64_t index) const
{
    if (stored)
        return stored->count == 1 ? name : fmt::format("{}, {}", name, stored->nameOf(numbers[index]));
    return files.empty() ? Path(scanNames[index]) : files[index];
}

void ScanSource::requirePoses() const
{
    if (poses.empty() && stored)
        throw FileError(name,
                        fmt::format("no poses were found{}; name a file of them with ScanOptions::poses",
                                    whyNoPoses.empty() ? "" : ": " + whyNoPoses));
    if (poses.empty() && files.empty())
        fail<UsageError>("this needs a pose for each scan");
    if (poses.empty())
        throw FileError(
            name,
            "no poses were found: put a poses.txt beside the scans, or name one with ScanOptions::poses");
}

void ScanSource::requireSettledPoses() const
{
    requirePoses();
    if (!poseDoubt.empty() && !trustsPoses)
        fail("{}. ScanOptions::trustPoses takes the likeliest reading unchecked", poseDoubt);
}

void ScanSource::checkIndex(std::int64_t index) const
{
    if (index < 0 || index >= size())
        fail<UsageError>("there is no scan {} among {}", index, size());
}

Pose ScanSource::toWorld(std::int64_t index, const PointCloud& scan) const
{
    const Pose sensor = scan.viewpoint.value_or(Pose());
    return sensor == poses[index] ? Pose() : poses[index] * sensor.inverse();
}

glm::dvec3 ScanSource::centreOf(std::int64_t index, const PointCloud& scan) const
{
    return glm::round(scan.origin == glm::dvec3(0.0) ? positionOf(poses[index])
                                                     : toWorld(index, scan) * scan.origin);
}

PointCloud ScanSource::inWorld(std::int64_t index, const PointCloud& scan, const glm::dvec3& origin) const
{
    PointCloud world = scan.transformed(toWorld(index, scan), origin);
    world.viewpoint.reset();
    return world;
}

void ScanSource::checkCloudOutput(const Path& cloud) const
{
    InputGuard(inputs).check(cloud);
    for (const Path& folder : searchedFolders) {
        if (isSamePlace(std::filesystem::absolute(cloud).parent_path(), folder))
            throw FileError(cloud, "there it would be taken for one of the scans; choose another folder");
    }
}

void validatePoses(std::span<const Pose> poses, std::int64_t scans)
{
    if (!poses.empty() && std::ssize(poses) != scans)
        fail<UsageError>("{} for {}", counted(std::ssize(poses), "pose"), counted(scans, "scan"));
    for (const Pose& pose : poses)
        pose.validate();
}

std::vector<std::string> distinctNames(const std::vector<Path>& files)
{
    std::map<std::string, int> stems, copies;
    for (const Path& file : files)
        ++stems[lowered(file.stem().string())];
    std::set<std::string> taken;
    std::vector<std::string> names;
    for (const Path& file : files) {
        const std::string wanted = stems[lowered(file.stem().string())] == 1 ? file.stem() : file.filename();
        std::string name = wanted;
        while (!taken.insert(lowered(name)).second)
            name = fmt::format("{}-{}", wanted, 1 + ++copies[wanted]);
        names.push_back(name);
    }
    return names;
}

std::string numberedName(std::int64_t index)
{
    return fmt::format("{:06}", index);
}

} // namespace rangeloom
