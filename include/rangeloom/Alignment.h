// Checks a sequence's poses against its scans, and refines them. docs/poses.md explains the method.
#pragma once

#include "rangeloom/Sequence.h"

#include <algorithm>

namespace rangeloom {

// How far a scan's surfaces lie from where other scans have them, to the millimetre. Each figure is unset
// where no scan shares enough with it to tell.
struct ScanScore {
    std::optional<double> neighboursM = {};   // the scans just before and after it
    std::optional<double> revisitM = {};      // those of another pass by the same place
    std::optional<std::int64_t> against = {}; // the scan that gave errorM()

    std::optional<double> errorM() const { return std::max(neighboursM, revisitM); }
};

struct RANGELOOM_API PoseScores {
    std::vector<ScanScore> scans;

    std::optional<double> medianM() const;
    std::vector<std::int64_t> worst(std::size_t count) const; // of those that have a score; the worst first
};

struct AlignOptions {
    BackendChoice backend = BackendChoice::Auto;
};

struct PoseJobSummary {
    std::vector<std::string> notes;
    std::string backend; // "cpu" or "cuda"
    double startMs = 0, readMs = 0, computeMs = 0;
};

struct PoseCheck {
    PoseScores scores;
    PoseJobSummary summary;
};

// Scores every scan.
RANGELOOM_API PoseCheck checkPoses(const Sequence& scans, const AlignOptions& options = {},
                                   const Progress& progress = {});

// As .json or .csv, by the extension. No input of the sequence is replaced.
RANGELOOM_API void writeScores(const Sequence& scans, const PoseScores& scores, const Path& path);

struct AlignedSequence {
    Sequence scans;           // the same scans, with the refined poses
    PoseScores before, after; // no scan's error is greater after
    PoseJobSummary summary;
};

// Point-to-plane ICP between neighbours and revisits. Directions that the scene does not fix stay as given.
RANGELOOM_API AlignedSequence align(const Sequence& scans, const AlignOptions& options = {},
                                    const Progress& progress = {});

// align() and Sequence::writePoses() in one, which refuses an unfit path before the work and not after it.
RANGELOOM_API AlignedSequence alignInto(const Sequence& scans, const Path& poses,
                                        const AlignOptions& options = {}, const Progress& progress = {});

} // namespace rangeloom
