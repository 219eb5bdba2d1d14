// Opens scans on disk: one file, a folder, or several of either.
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/CloudFormats.h"
#include "io/files/Folder.h"
#include "pipeline/poses/Agreement.h"
#include "pipeline/poses/FindPoses.h"
#include "pipeline/poses/SettlePoses.h"
#include "pipeline/scans/OpenStored.h"
#include "pipeline/scans/ScanFolder.h"
#include "pipeline/scans/ScanFrame.h"

namespace rangeloom {
namespace {

namespace fs = std::filesystem;

void addScansOf(const Path& folder, const Path& namedPoses, ScanSource& source)
{
    const FolderScans scans = findScans(folder, namedPoses);
    if (scans.files.empty())
        throw FileError(
            folder,
            fmt::format(
                "it holds no {} scans, nor a velodyne/, Scans/ or pcd/ folder of them, nor a recording",
                extensionsText(cloudFormats())));
    source.files.insert(source.files.end(), scans.files.begin(), scans.files.end());
    source.searchedFolders.insert(source.searchedFolders.end(), scans.searched.begin(), scans.searched.end());
    append(source.notes, scans.notes);
}

bool shareOneFolder(const std::vector<Path>& files)
{
    return std::all_of(files.begin(), files.end(),
                       [&](const Path& file) { return file.parent_path() == files[0].parent_path(); });
}

ScanSource listScans(const std::vector<Path>& paths, const ScanOptions& options)
{
    // Among several files, a missing one is reported when it is read, so that the rest can go on.
    if (std::error_code error; paths.size() == 1 && !fs::exists(fs::status(paths[0], error)))
        throw FileError(paths[0], error.message());
    ScanSource source;
    source.name = paths[0];
    for (const Path& path : paths) {
        if (isFolder(path))
            addScansOf(path, options.poses, source);
        else
            source.files.push_back(path);
    }
    if (paths.size() == 1 && isFolder(paths[0]))
        source.scanFolder = source.files[0].parent_path();
    source.scanNames = distinctNames(source.files);
    source.inputs = source.files;
    source.takeOptions(options);
    return source;
}

// Empty unless some scan has one.
std::vector<Pose> viewpointsOf(const std::vector<Path>& files, const Progress& progress)
{
    std::vector<Pose> viewpoints(files.size());
    parallelEach(std::ssize(files), [&](std::int64_t i) {
        progress.check();
        try {
            if (const CloudFormat* format = findCloudFormat(files[i]); format && format->readViewpoint)
                viewpoints[i] = format->readViewpoint(InputFile(files[i])).value_or(Pose());
        } catch (const DataError&) { // reported when the scan is read
            return;
        }
    });
    if (std::all_of(viewpoints.begin(), viewpoints.end(), [](const Pose& pose) { return pose == Pose(); }))
        viewpoints.clear();
    return viewpoints;
}

// Each is read as one cloud in the world's frame, with its first scanner's pose as the viewpoint.
bool areSurveys(const ScanSource& source)
{
    return std::ranges::all_of(source.files, holdsScans);
}

std::vector<Pose> firstStationsOf(const std::vector<Path>& files, const Progress& progress)
{
    std::vector<Pose> poses(files.size());
    parallelEach(std::ssize(files), [&](std::int64_t i) {
        try {
            poses[i] = openSurveyScans(files[i], progress.quiet()).value().poses[0];
        } catch (const DataError&) { // reported when the scan is read
            return;
        }
    });
    return poses;
}

// Decides what the files' viewpoints mean, and gives the source its reader. Returns the viewpoints, if there
// are any, and a note for the case that they serve as the poses.
std::pair<std::vector<Pose>, std::string> settleFrames(ScanSource& source, const Progress& progress)
{
    const auto readStored = [files = std::make_shared<const std::vector<Path>>(source.files),
                             reading = source.reading](std::int64_t index, const Progress& own) {
        return PointCloud::fromTable(readTable((*files)[index], reading, own));
    };
    const std::vector<Pose> viewpoints = viewpointsOf(source.files, progress);
    std::optional<ScanFrame> frame; // where it is unset, each scan is asked
    if (areSurveys(source))
        frame = ScanFrame::World;
    else if (source.size() > 1 && !viewpoints.empty())
        frame =
            frameOfScans(viewpoints, [&](std::int64_t index) { return readStored(index, progress.quiet()); });

    source.readPoints = [readStored, frame](std::int64_t index, const Progress& own) {
        PointCloud scan = readStored(index, own);
        if (frame ? frame == ScanFrame::World : frameOfScan(scan) != ScanFrame::Sensor)
            return scan;
        scan.poseInWorld = std::exchange(scan.viewpoint, std::nullopt);
        if (!frame)
            scan.notes.emplace_back(
                "it looks like a scan from the origin and not from its VIEWPOINT, so the points are taken to "
                "be in the sensor's frame; ImageOptions::pose puts the sensor elsewhere");
        return scan;
    };
    return {viewpoints, !frame
                            ? "poses from VIEWPOINT"
                            : fmt::format("poses from VIEWPOINT; the points are taken to be in the {} frame",
                                          frame == ScanFrame::Sensor ? "sensor's" : "world's")};
}

// With an extrinsic, a viewpoint is the body's too, and the LiDAR stood beside it.
void takePosesFromViewpoints(ScanSource& source, const std::vector<Pose>& viewpoints)
{
    source.poses = viewpoints;
    if (source.extrinsic != Pose()) {
        for (Pose& pose : source.poses)
            pose = pose * source.extrinsic;
        source.readPoints = [read = source.readPoints, extrinsic = source.extrinsic](std::int64_t index,
                                                                                     const Progress& own) {
            PointCloud scan = read(index, own);
            if (scan.viewpoint)
                scan.viewpoint = *scan.viewpoint * extrinsic;
            return scan;
        };
    }
    source.trajectory = std::make_shared<Trajectory>(source.poses, source.timesS);
}

void startDeskewing(ScanSource& source)
{
    source.requirePoses();
    if (source.trajectory->poses().size() < 2)
        fail<UsageError>("ScanOptions::deskew needs the sensor's motion: a sequence, or poses with times");
    source.deskews = true;
    source.agreement.reset();
    source.read(0, Labels::Skip); // says at once if the points have no times
    if (source.timesS.empty())
        source.notes.emplace_back("no times.txt or name says when each scan was taken, so each sweep is "
                                  "taken to start as the one before it ends");
}

ScanSource sourceOfFiles(const std::vector<Path>& paths, const ScanOptions& options, const Progress& progress)
{
    ScanSource source = listScans(paths, options);
    const bool isOneFile = source.scanFolder.empty() && source.size() == 1;
    Path poseFile = options.poses;
    if (poseFile.empty() && (options.findPoses || options.deskew) && !isOneFile &&
        shareOneFolder(source.files))
        poseFile =
            withFile(source.name, [&] { return findPoseFile(fs::absolute(source.files[0]).parent_path()); });
    const ScanKeys keys = isOneFile && poseFile.empty() ? ScanKeys() : ScanKeys::of(source.files);
    source.timesS = keys.timesS();

    std::optional<PairedScans> paired;
    try {
        if (!poseFile.empty())
            paired = pairScans(source, keys, poseFile);
    } catch (const FileError& error) { // a survey's tiles often come with the trajectory of the flight
        if (!options.poses.empty() || !isNamedAsLas(source.files[0]))
            throw;
        source.notes.push_back(fmt::format("not taken for their poses: {}", error.what()));
    }
    const auto [viewpoints, viewpointNote] = settleFrames(source, progress);
    if (paired) {
        settlePoses(source, std::move(*paired), options, progress);
    } else if (areSurveys(source) && !isOneFile) {
        takeSurveyPoses(source, firstStationsOf(source.files, progress), options);
    } else if (!viewpoints.empty()) {
        takePosesFromViewpoints(source, viewpoints);
        source.notes.push_back(viewpointNote);
    } else if (isOneFile) {
        source.poses = {source.extrinsic};
    }
    return source;
}

} // namespace

Sequence finishOpening(ScanSource source, const ScanOptions& options, const Progress& progress)
{
    if (options.deskew)
        startDeskewing(source);
    if ((options.findPoses || options.deskew) && !source.poses.empty() && !source.trustsPoses)
        source.agreement = agreementOf(source, progress);
    return Sequence(source);
}

void checkScanOptions(const ScanOptions& options)
{
    if (options.extrinsic && options.poseFrame != PoseFrame::Auto)
        fail<UsageError>(
            "ScanOptions::extrinsic and ScanOptions::poseFrame both say whose poses these are; give one");
    if (options.extrinsic)
        options.extrinsic->validate();
    if (options.reading.frame)
        fail<UsageError>("ReadOptions::frame is for one cloud; Sequence::frames takes a part of a sequence");
}

Sequence openScans(const std::vector<Path>& paths, const ScanOptions& options, const Progress& progress)
{
    if (paths.empty())
        fail<UsageError>("there are no scans to open");
    checkScanOptions(options);
    std::optional<ScanSource> stored = openStoredScans(paths, options, progress);
    return finishOpening(stored ? std::move(*stored) : sourceOfFiles(paths, options, progress), options,
                         progress);
}

Sequence openScans(const Path& path, const ScanOptions& options, const Progress& progress)
{
    return openScans(std::vector{path}, options, progress);
}

ScanSource openScan(const Path& path, const ReadOptions& options)
{
    if (isRecording(path))
        return openRecordedFrame(std::make_shared<Recording>(std::vector{path}, Progress()), options);
    if (isFolder(path))
        throw FileError(path, "it is a folder, not a file");
    if (options.frame.value_or(0) != 0 && !holdsScans(path))
        fail<UsageError>("{}: it is one cloud, so ReadOptions::frame can only be 0", path.string());
    return sourceOfFiles({path}, {.reading = options}, {});
}

Cloud readCloud(const Path& path, const ReadOptions& options, const Progress& progress)
{
    const ScanSource source = openScan(path, options);
    PointCloud cloud = source.read(0, Labels::Read, progress);
    append(cloud.notes, source.notes);
    return Cloud(cloud);
}

} // namespace rangeloom
