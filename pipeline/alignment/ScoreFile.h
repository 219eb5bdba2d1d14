// The scores of a sequence as JSON (the format rangeloom-check) or CSV.
#pragma once

#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Alignment.h"

namespace rangeloom {

// Throws where writeScores() would for the path's sake.
void checkScoresOutput(const ScanSource& scans, const Path& path);

// One object, with each scan's score and the names of the worst.
std::string scoresJson(const ScanSource& scans, const PoseScores& scores);

// How many scans a report names as the worst.
constexpr size_t worstNamed = 5;

} // namespace rangeloom
