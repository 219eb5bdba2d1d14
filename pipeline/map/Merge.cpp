// The whole job of merging a sequence into one file.
#include "core/Clipping.h"
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "core/Settings.h"
#include "gpu/spatial/VoxelFilter.h"
#include "io/clouds/CloudFile.h"
#include "pipeline/map/MergedMap.h"
#include "pipeline/map/Partition.h"
#include "pipeline/poses/PoseVerdict.h"

namespace rangeloom {

MergeSummary merge(const Sequence& sequence, const Path& output, const MergeOptions& options,
                   const Progress& progress)
{
    const bool downsamples = options.voxelM != 0;
    if (downsamples)
        settings::voxel.check(options.voxelM);
    settings::poseMargin.check(options.marginM);
    Pose{.position = options.origin}.validate();
    options.clip.value_or(ClipBox()).validate();
    CloudWriter::check(output);
    const ScanSource scans = withPosesForMerging(sequence.source());
    scans.checkCloudOutput(output);
    OutputFile::checkWritable(output);
    const std::vector<std::string> poseNotes = requireFittingPoses(scans, options.marginM, progress);
    constexpr double coreSecondsPerScan = 0.02;
    const ChosenBackend chosen =
        chooseBackend(options.backend, downsamples ? coreSecondsPerScan * double(scans.size()) : 0);

    // The header needs the number of points and the fields, so the scans are read twice.
    MergeSummary summary{.backend = chosen.backend->name()};
    Partition partition{.origin = options.origin};
    NoteList notes;
    std::optional<VoxelFilter> filter;
    const auto read = [&](std::int64_t i) { return scans.read(i); };
    forEachPrepared(scans.size(), read, [&](std::int64_t i, const PointCloud& scan) {
        progress.step(downsamples ? "Downsampling" : "Reading scans", double(i), double(scans.size()));
        if (downsamples && !filter)
            filter.emplace(*chosen.backend, options.voxelM, scans.centreOf(i, scan));
        const Pose toWorld = scans.toWorld(i, scan);
        const PointCloud within = options.clip ? clipped(scan, *options.clip, toWorld) : scan;
        const SharedArray<std::uint8_t> keep =
            filter ? filter->firstInVoxel(within, toWorld) : SharedArray<std::uint8_t>(scan.size, 1);
        for (std::int64_t k = 0; k < scan.size; ++k) {
            summary.invalid += !scan.isValid(k);
            summary.clipped += scan.isValid(k) && !within.isValid(k);
            keep[k] = keep[k] && within.isValid(k) ? 0 : Partition::nowhere;
        }
        summary.invalid -= scan.carrierPoints;
        summary.carrier += scan.carrierPoints;
        summary.points += scan.size;
        partition.add(scans, i, scan, keep);
        notes.add(scan.notes, scans.pathOf(i));
    });
    summary.written = partition.count(0);
    summary.notes = poseNotes;
    if (sequence.poses().empty())
        summary.notes.emplace_back(
            "the scans have no poses, and lie in the world's frame already, so they are joined as they are");
    append(summary.notes, notes.lines());
    append(summary.notes, CloudWriter::losses(output, partition.fields.conform({}).fields));
    append(summary.notes, partition.notes(output));
    writePartition(scans, 0, partition, {output}, progress);
    return summary;
}

} // namespace rangeloom
