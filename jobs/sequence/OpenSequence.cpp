#include "jobs/sequence/OpenSequence.h"

#include "io/Labels.h"
#include "io/Pcd.h"
#include "jobs/Dataset.h"
#include "jobs/sensor/BeamFit.h"
#include "jobs/sequence/PairPoses.h"

#include <glm/geometric.hpp>

namespace rl {
namespace {

namespace fs = std::filesystem;

// The entries of a folder whose lower-case name passes a test, in order.
template <class Test>
std::vector<Path> entriesOf(const Path& folder, const Test& test)
{
    std::vector<Path> found;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        if (test(lowered(entry.path().filename().string())))
            found.push_back(entry.path());
    }
    std::sort(found.begin(), found.end());
    return found;
}

Path entryNamed(const Path& folder, const char* name)
{
    const auto found = entriesOf(folder, [&](const std::string& each) { return each == name; });
    return found.empty() ? folder / name : found[0];
}

// Beside the scans, or else beside their folder.
Path findPoseFile(const Path& scanFolder)
{
    for (const Path& folder : {scanFolder, (scanFolder / "..").lexically_normal()}) {
        for (const char* usual : {"poses.txt", "optimized_poses.txt"}) {
            if (fs::is_regular_file(entryNamed(folder, usual)))
                return entryNamed(folder, usual);
        }
        const auto found = entriesOf(folder, [](const std::string& name) {
            const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
            return name.ends_with(".tum") ||
                   ((name.ends_with(".txt") || name.ends_with(".csv")) &&
                    (has("pose") || has("traj") || has("tum") || has("groundtruth")));
        });
        if (found.size() > 1)
            fail("both {} and {} may hold its poses; name one with --poses", found[0].filename().string(),
                 found[1].filename().string());
        if (!found.empty())
            return found[0];
    }
    return {};
}

// The axis of its own frame along which the sensor nearly always travels, or -1.
int travelAxis(const std::vector<Pose>& poses)
{
    constexpr double tellingM = 5;
    glm::dvec3 travelled(0.0);
    for (size_t i = 1; i < poses.size(); ++i)
        travelled += (poses[i - 1].inverse() * poses[i]).position;
    for (int axis = 0; axis < 3; ++axis) {
        if (travelled[axis] > std::max(tellingM, 0.95 * glm::length(travelled)))
            return axis;
    }
    return -1;
}

// KITTI's poses are its camera's, which looks along z where a LiDAR looks along x. Taking one for the
// other gives a map of nonsense, so where the motion contradicts the files, the user must say.
void toLidarFrame(Sequence& sequence, const Path& calibration, PoseFrame frame, bool tum)
{
    if (frame == PoseFrame::Lidar)
        return;
    if (frame == PoseFrame::Auto && (tum || !fs::exists(calibration))) {
        if (travelAxis(sequence.poses) == 2)
            fail("the poses travel along z, as a camera's do; put KITTI's calib.txt beside the scans' folder "
                 "and pass --poses-in camera, or pass --poses-in lidar");
        return;
    }
    const Pose tr = readLidarToCamera(calibration);
    sequence.inputs.push_back(calibration);
    const int before = travelAxis(sequence.poses);
    for (Pose& pose : sequence.poses)
        pose = tr.inverse() * pose * tr;
    if (frame == PoseFrame::Auto && before == 0 && travelAxis(sequence.poses) != 0)
        fail("the poses travel along x, as a LiDAR's do, yet there is a calib.txt; pass --poses-in lidar or "
             "--poses-in camera");
}

// Empty unless some scan has one.
std::vector<Pose> viewpointsOf(const std::vector<Path>& files, const Progress& progress)
{
    std::vector<Pose> viewpoints(files.size());
    parallelEach(std::ssize(files), [&](std::int64_t i) {
        progress.check();
        if (endingOf(files[i]) == ".pcd")
            viewpoints[i] = withFile(
                files[i], [&] { return readPcdHeader(InputFile(files[i])).viewpoint.value_or(Pose()); });
    });
    return std::all_of(viewpoints.begin(), viewpoints.end(), [](const Pose& p) { return p == Pose(); })
               ? std::vector<Pose>()
               : viewpoints;
}

// Whether the points stay around the origin while the viewpoint travels: we ask the scans whose
// viewpoints lie farthest out, and take the reading under which their points are nearer the sensor.
bool staysInSensorFrame(const std::vector<Path>& files, const std::vector<Pose>& viewpoints,
                        const ReadOptions& reading)
{
    const auto nearer = [](const Pose& a, const Pose& b) {
        return glm::length(a.position) < glm::length(b.position);
    };
    const auto farthest = std::max_element(viewpoints.begin(), viewpoints.end(), nearer);
    const PointCloud scan = readCloud(files[farthest - viewpoints.begin()], reading);
    double fromOrigin = 0, fromViewpoint = 0;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (scan.isValid(i)) {
            fromOrigin += std::log(0.1 + glm::length(scan.point(i)));
            fromViewpoint += std::log(0.1 + glm::distance(scan.point(i), farthest->position));
        }
    }
    return fromOrigin < fromViewpoint;
}

void findPoses(Sequence& sequence, const std::vector<Path>& files, const SequenceOptions& options)
{
    const Path scanFolder = fs::absolute(files[0]).parent_path();
    const Path poseFile = options.poses.empty() ? findPoseFile(scanFolder) : options.poses;
    if (poseFile.empty())
        return;
    const auto beside = [&](const char* name) {
        return fs::exists(entryNamed(scanFolder, name)) ? entryNamed(scanFolder, name)
                                                        : entryNamed(scanFolder.parent_path(), name);
    };
    const Trajectory trajectory = readPoses(poseFile);
    const PairedPoses paired =
        withFile(poseFile, [&] { return pairPoses(files, trajectory, beside("times.txt")); });
    sequence.poses = paired.poses;
    withFile(poseFile, [&] {
        toLidarFrame(sequence, beside("calib.txt"), options.poseFrame, !trajectory.timesS.empty());
    });
    sequence.notes.push_back(fmt::format(
        "poses from {}, paired {}{}", poseFile.filename().string(), paired.how,
        sequence.inputs.size() > files.size() ? ", taken to the LiDAR's frame by calib.txt" : ""));
    sequence.inputs.push_back(poseFile);
}

} // namespace

std::vector<Path> scansIn(const Path& folder)
{
    for (const char* usual : {"velodyne", "scans", "pcd", "pcds"}) {
        if (const Path inner = entryNamed(folder, usual); fs::is_directory(inner)) {
            if (std::vector<Path> files = cloudsIn(inner); !files.empty())
                return files;
        }
    }
    std::vector<Path> files = cloudsIn(folder);
    if (files.empty())
        throw FileError(
            folder, "it holds no .pcd, .ply or .bin scans, nor a velodyne/, Scans/ or pcd/ folder of them");
    return files;
}

Sequence openSequence(const Path& path, const SequenceOptions& options, const Progress& progress)
{
    const bool single = fs::is_regular_file(path);
    const std::vector<Path> files = single ? std::vector{path} : scansIn(path);
    Sequence sequence;
    sequence.name = path;
    sequence.scanNames = distinctNames(files);
    sequence.inputs = files;
    sequence.scanFolder = single ? Path() : files[0].parent_path();
    if (!single || !options.poses.empty())
        withFile(path, [&] { findPoses(sequence, files, options); });

    const std::vector<Pose> viewpoints = viewpointsOf(files, progress);
    const bool sensorFrame =
        !viewpoints.empty() && !single && staysInSensorFrame(files, viewpoints, options.reading);
    if (sequence.poses.empty() && !viewpoints.empty()) {
        sequence.poses = viewpoints;
        sequence.notes.push_back(
            fmt::format("poses from VIEWPOINT; the points are taken to be in the {} frame",
                        sensorFrame ? "sensor's" : "world's"));
    }
    if (sequence.poses.empty() && single)
        sequence.poses.emplace_back();
    for (const Path& file : files) {
        if (const auto labels = findLabels(file, options.reading.labels))
            sequence.inputs.push_back(*labels);
    }
    ReadOptions reading = options.reading;
    reading.labelsMustFit = true; // or one scan's would be missing from the map and the score
    sequence.read = [files, sensorFrame, reading](std::int64_t index) {
        PointCloud scan = readCloud(files[index], reading);
        if (sensorFrame)
            scan.viewpoint.reset();
        return scan;
    };
    return sequence;
}

} // namespace rl
