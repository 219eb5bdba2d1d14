// The simulated drive as a source of scans, and saved as files.
#pragma once

#include "pipeline/scans/ScanSource.h"
#include "sim/Drive.h"

namespace rangeloom {

ScanSource simulateDrive(const DriveSpec& spec);

// In the KITTI layout: velodyne/, labels/, poses.txt, calib.txt and times.txt; and true_poses.txt, without
// the noise. The folder must be new or empty.
void saveDrive(const ScanSource& drive, const Path& folder, const Progress& progress);

} // namespace rangeloom
