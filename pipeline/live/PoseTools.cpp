#include "pipeline/live/PoseTools.h"

#include "pipeline/alignment/Aligner.h"

namespace rangeloom {

std::optional<Pose> snappedPose(const LiveRequest& request, const Progress& progress)
{
    const ScanSource scans = request.editedSequence();
    const auto cpu = makeCpuBackend(); // it is done before CUDA would have started
    return request.document->mapIsOfScans()
               ? Aligner(*cpu, scans, progress).alignOne(request.scan)
               : alignToMap(*cpu, scans.read(request.scan, Labels::Skip), request.document->map.cloud,
                            scans.poses[request.scan], progress);
}

PoseScores currentScores(const LiveRequest& request, const PoseScores& known, const PoseEdits& knownFor,
                         const Progress& progress)
{
    const ScanSource scans = request.editedSequence();
    if (known.scans.empty())
        return checkPoses(Sequence(scans), {request.backend}, progress).scores;
    const auto cpu = makeCpuBackend();
    return Aligner(*cpu, scans, progress)
        .checkAgain(known, editedPoses(*request.document->sequence, knownFor));
}

} // namespace rangeloom
