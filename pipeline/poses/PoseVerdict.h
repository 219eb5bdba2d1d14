// What the jobs make of the quick check: a warning, or a refusal.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// What is wrong with the poses, for the jobs that go on all the same.
std::vector<std::string> poseWarnings(const ScanSource& scans, const Progress& progress);

// For jobs that a wrong pose would spoil. Throws, giving the figure and the likely causes, unless the poses
// are trusted, or were read beyond doubt and fit the scans.
// Returns a note if there was no evidence either way.
std::vector<std::string> requireFittingPoses(const ScanSource& scans, double marginM,
                                             const Progress& progress);

} // namespace rangeloom
