#include "pipeline/poses/SettlePoses.h"

#include "core/Text.h"
#include "pipeline/poses/ChooseReading.h"

namespace rangeloom {
namespace {

std::string readingNote(const PoseOrigin& origin, const std::string& paired, bool wasChosen)
{
    const PoseReading& reading = origin.reading;
    const PoseColumns& columns = origin.file.columns;
    const Path path = origin.file.path.lexically_normal();
    std::vector<std::string> parts{
        "poses from " + (path.has_filename() ? path : path.parent_path()).filename().string(), paired};
    if (reading.layout > 0 || !columns.hasUsualLayout ||
        columns.layouts[0].kind == PoseLayout::Rotation::Angles)
        parts.push_back(columns.layouts[reading.layout].words);
    parts.emplace_back(reading.isInverse ? "inverted (they take the world to the sensor)" : "");
    parts.emplace_back(reading.metresPerUnit == 1      ? ""
                       : reading.metresPerUnit == 0.01 ? "positions in centimetres"
                                                       : "positions in millimetres");
    parts.push_back(reading.carrier.words);
    parts.emplace_back(origin.hasScansInWorld
                           ? "for scans that are already in the world's frame, and are not moved again"
                           : "");
    std::erase(parts, "");
    return joined(parts) + (wasChosen && parts.size() > 2 ? ": that is how the scans agree" : "");
}

std::string doubtOf(const PoseReadings& readings, const Pairing& pairing, const ChosenReading& chosen)
{
    if (const std::string& fault = readings.all[chosen.reading].carrier.fault; !fault.empty())
        return fault;
    if (!readings.guess.empty() && !chosen.beatsOthers)
        return "the scans do not show how it is meant: " + readings.guess;
    return pairing.scansCanConfirm && chosen.isConfirmed ? "" : pairing.guess;
}

// What a sequence's scans would have settled.
std::string doubtWithoutScans(const PoseOrigin& origin, const PoseReadings& readings,
                              const ScanOptions& options)
{
    if (const std::string& fault = origin.reading.carrier.fault; !fault.empty() || !readings.guess.empty())
        return fault.empty() ? readings.guess : fault;
    const PoseFile& file = origin.file;
    const std::vector<PoseLayout>& layouts = file.columns.layouts;
    const auto unitMatters = [&](const Between& row) {
        return file.pose(row.from, 0) != file.pose(row.from, 1);
    };
    // Degrees come first only where some angle is too large for radians.
    if (layouts[0].kind == PoseLayout::Rotation::Angles && layouts.size() > 1 &&
        layouts[0].rotation[0].scale != 1 &&
        std::any_of(origin.places.begin(), origin.places.end(), unitMatters))
        return "its angles may be in radians or in degrees; say which in their titles, as yaw_rad or yaw_deg";
    const bool isTakenForCamera =
        options.poseFrame == PoseFrame::Auto && origin.reading.carrier.world != Pose();
    if (isTakenForCamera && layouts[0].kind != PoseLayout::Rotation::Matrix)
        return "there is a calib.txt beside it, but its rows are not KITTI's; choose PoseFrame::Lidar or "
               "PoseFrame::Camera";
    return "";
}

// Every row of the file, where it shares the scans' clock and so has the motion between them.
Trajectory trajectoryOf(const ScanSource& source, const PoseOrigin& origin)
{
    if (origin.pairedBy != Pairing::By::Time)
        return Trajectory(source.poses, source.timesS);
    std::vector<Between> rows;
    for (std::int64_t row = 0; row < origin.file.size(); ++row)
        rows.push_back(Between::just(row));
    return Trajectory(origin.reading.posesAt(origin.file, rows), origin.file.timesS);
}

} // namespace

PairedScans pairScans(ScanSource& source, const ScanKeys& keys, const Path& poseFile)
{
    PoseFile file = readPoses(poseFile);
    const Pairing pairing = withFile(poseFile, [&] { return pairPoses(keys, file); });
    source.inputs.insert(source.inputs.end(), file.inputs.begin(), file.inputs.end());
    source.inputs.push_back(keys.timesFile);
    if (pairing.by == Pairing::By::Time)
        source.timesS = pairing.timesS;

    std::vector<Between> places;
    std::vector<bool> hasPose;
    for (const std::optional<Between>& place : pairing.places) {
        hasPose.push_back(place.has_value());
        if (place)
            places.push_back(*place);
    }
    source.leaveOut(hasPose);
    if (source.timesS.empty() && !file.timesS.empty() && !file.columns.timeMayBeIndex) {
        for (const Between& place : places)
            source.timesS.push_back(file.timesS[place.from]);
    }
    return {{std::move(file), {}, pairing.by, places}, pairing};
}

void settlePoses(ScanSource& source, PairedScans paired, const ScanOptions& options, const Progress& progress)
{
    PoseOrigin& origin = paired.origin;
    const PoseReadings readings =
        withFile(origin.file.path, [&] { return readingsOf(origin.file, source.inputs[0], options); });
    source.inputs.insert(source.inputs.end(), readings.inputs.begin(), readings.inputs.end());
    std::vector<std::vector<Pose>> poses;
    for (size_t i = 0; i < (options.trustPoses ? 1 : readings.all.size()); ++i)
        poses.push_back(readings.all[i].posesAt(origin.file, origin.places));
    const ChosenReading chosen =
        options.trustPoses ? ChosenReading() : chooseReading(source, readings.all, poses, progress);

    origin.reading = readings.all[chosen.reading];
    origin.isUnusual = chosen.reading > 0 || chosen.hasScansInWorld;
    origin.hasScansInWorld = chosen.hasScansInWorld;
    if (chosen.hasScansInWorld)
        source = takenInWorld(source, poses[chosen.reading]);
    source.poses = poses[chosen.reading];
    source.agreement = chosen.agreement;
    source.trajectory = std::make_shared<Trajectory>(trajectoryOf(source, origin));
    const bool wasChosen =
        origin.isUnusual || (!readings.guess.empty() && chosen.beatsOthers && chosen.isConfirmed);
    source.notes.insert(source.notes.begin(),
                        readingNote(origin, std::string("paired ") + wordsOf(origin.pairedBy), wasChosen));
    if (const std::string doubt = doubtOf(readings, paired.pairing, chosen);
        !doubt.empty() && !options.trustPoses)
        source.poseDoubt = origin.file.path.string() + ": " + doubt;
    source.poseOrigin = std::make_shared<PoseOrigin>(std::move(origin));
}

void takeLikeliestPoses(ScanSource& source, PoseOrigin origin, ScanOptions options)
{
    const PoseFile& file = origin.file;
    const bool hasAngles = file.columns.layouts[0].kind == PoseLayout::Rotation::Angles;
    if (hasAngles && file.kind == PoseFile::Kind::Text && options.poseFrame == PoseFrame::Auto)
        options.poseFrame = PoseFrame::Lidar; // a camera's are not given as roll, pitch and yaw
    const PoseReadings readings = withFile(file.path, [&] { return readingsOf(file, file.path, options); });
    source.inputs.insert(source.inputs.end(), readings.inputs.begin(), readings.inputs.end());
    origin.reading = readings.all[0];
    source.poses = origin.reading.posesAt(file, origin.places);
    source.trajectory = std::make_shared<Trajectory>(source.poses);
    source.notes.push_back(readingNote(origin, "", false));
    if (const std::string doubt = doubtWithoutScans(origin, readings, options); !doubt.empty())
        source.poseDoubt = file.path.string() + ": " + doubt;
}

} // namespace rangeloom
