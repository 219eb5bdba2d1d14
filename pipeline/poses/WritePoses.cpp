#include "pipeline/poses/WritePoses.h"

#include "io/clouds/CloudFormats.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "io/poses/Kitti.h"
#include "io/poses/LioSam.h"
#include "io/recordings/RecordingFiles.h"
#include "pipeline/poses/PoseReading.h"

namespace rangeloom {
namespace {

bool isFrom(const ScanSource& scans, PoseFile::Kind kind)
{
    return scans.poseOrigin && scans.poseOrigin->file.kind == kind;
}

// A row for each pose of the trajectory, each like the file's row that is nearest in time.
std::vector<std::string> rowsByTime(const Trajectory& trajectory, const PoseOrigin& origin)
{
    const PoseFile& file = origin.file;
    std::vector<std::string> rows(trajectory.poses().size());
    for (size_t i = 0; i < rows.size(); ++i) {
        const double timeS = trajectory.timesS()[i];
        const std::int64_t like = nearestInTime(file.timesS, timeS);
        rows[i] = file.rewritten(like, origin.reading.layout, origin.reading.toStored(trajectory.poses()[i]),
                                 isSameMoment(file, like, timeS) ? std::nullopt : std::optional(timeS));
    }
    return rows;
}

// Every row keeps its place, which may be what pairs it.
std::vector<std::string> rowsInPlace(const ScanSource& scans, const PoseOrigin& origin)
{
    std::vector<std::string> rows(origin.file.rows.begin(), origin.file.rows.end());
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        const std::int64_t row = origin.places[scan].from;
        rows[row] =
            origin.file.rewritten(row, origin.reading.layout, origin.reading.toStored(scans.poses[scan]), {});
    }
    return rows;
}

std::string inOwnLayout(const ScanSource& scans, const PoseOrigin& origin)
{
    const auto rows = origin.pairedBy == Pairing::By::Time ? rowsByTime(*scans.trajectory, origin)
                                                           : rowsInPlace(scans, origin);
    return std::string(origin.file.head) + joined(rows, "\n") + "\n";
}

// No pose file moves scans that are in the world's frame, so one that was meant to would be of no use.
void refuseMovingWorldScans(const ScanSource& scans, const Path& path)
{
    constexpr double noiseM = 0.05;
    const auto stays = [](const Pose& a, const Pose& b) { return motionBetweenM(a, b) < noiseM; };
    if (scans.placesInWorld && !std::ranges::equal(*scans.placesInWorld, scans.poses, stays))
        throw FileError(
            path, "not written: the scans are already in the world's frame, where new poses would not move "
                  "them. Save them in the sensor's frame, or with their old poses as their VIEWPOINT");
}

// Where scans were left out, each row starts with what pairs it: the number in the scan's name, or else its
// time.
std::string asKittiRows(const ScanSource& scans)
{
    const ScanKeys keys = scans.leftOut.empty() ? ScanKeys()
                          : scans.stored
                              ? ScanKeys{scans.size(), {scans.numbers.begin(), scans.numbers.end()}}
                              : ScanKeys::ofNames(scans.files);
    const std::vector<double>& numbers = keys.numbers.empty() ? keys.stamps : keys.numbers;
    std::string text;
    if (!scans.leftOut.empty())
        text = fmt::format("# {} r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z\n",
                           numbers.empty() ? "time_s" : "index");
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        if (!scans.leftOut.empty())
            text += fmt::format("{} ", (numbers.empty() ? scans.timesS : numbers).at(scan));
        text += kittiPoseLine(scans.poses[scan] * scans.extrinsic.inverse());
    }
    return text;
}

void writeAsLioSam(const ScanSource& scans, const PoseOrigin& origin, const Path& path)
{
    std::vector<std::pair<std::int64_t, Pose>> rows;
    for (std::int64_t scan = 0; scan < scans.size(); ++scan)
        rows.emplace_back(origin.places[scan].from, origin.reading.toStored(scans.poses[scan]));
    writeLioSamPoses(origin.file, rows, path);
}

} // namespace

void checkPosesOutput(const ScanSource& scans, const Path& path)
{
    scans.requirePoses();
    const bool suitsLioSam =
        isFrom(scans, PoseFile::Kind::LioSam) && extensionOf(path) == ".pcd" &&
        std::ranges::all_of(scans.poseOrigin->places, [](const Between& place) { return place.share == 0; });
    if ((isNamedAsCloud(path) || extensionOf(path) == ".npy" || isRecordingFile(path)) && !suitsLioSam)
        fail<UsageError>("{}: these poses are written as text; name a .txt", path.string());
    if (suitsLioSam)
        scans.checkCloudOutput(path);
    InputGuard(scans.inputs).check(path);
    OutputFile::checkWritable(path);
}

std::vector<std::string> writePoses(const ScanSource& part, const Path& path)
{
    checkPosesOutput(part, path);
    const ScanSource& scans = part.whole();
    refuseMovingWorldScans(scans, path);
    std::vector<std::string> notes;
    if (isNamedAsCloud(path)) {
        writeAsLioSam(scans, *scans.poseOrigin, path);
    } else if (isFrom(scans, PoseFile::Kind::Text)) {
        writeText(path, inOwnLayout(scans, *scans.poseOrigin));
    } else {
        writeText(path, asKittiRows(scans));
        notes.push_back(fmt::format("the poses are written as KITTI's rows, of the {}",
                                    scans.extrinsic == Pose() ? "LiDAR" : "body"));
    }
    if (scans.placesInWorld)
        notes.emplace_back(
            "the scans are in the world's frame, so these poses only say where the sensor stood");
    return notes;
}

} // namespace rangeloom
