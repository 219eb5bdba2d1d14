// Gives the frames of a recording the poses that it holds itself.
#pragma once

#include "io/recordings/Recording.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Takes the route under which the scans agree best, from the `named` topic unless that is null, and says so
// in a note. Frames with no pose are taken out. With no route at all, the source has no poses, and says why.
void settleRecordedPoses(ScanSource& source, const Recording& recording, const Channel& clouds,
                         const Channel* named, const ScanOptions& options, const Progress& progress);

} // namespace rangeloom
