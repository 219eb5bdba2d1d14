// The command line, parsed and checked.
#pragma once

#include "bench/Benchmark.h"
#include "pipeline/live/Edits.h"
#include "pipeline/live/FigureOptions.h"
#include "pipeline/live/OpenDocument.h"
#include "rangeloom/rangeloom.h"
#include "sim/Drive.h"
#include "sim/Scene.h"

namespace rangeloom {

// The places of the first scan, and of the one after the last.
using Frames = std::pair<std::int64_t, std::int64_t>;

// What only `render` takes. Classes are named by their labels or their names.
struct RenderArguments {
    FigureOptions figure;
    std::optional<std::string> viewChannel, imageChannel;
    std::optional<Colormap> imageColormap;
    std::optional<std::int64_t> scan;
    int layer = 1;
    bool clipsImage = false;
    std::vector<Measurement> measurements;
    std::optional<std::string> examinedClass;
    std::vector<std::string> hiddenClasses;
};

struct Arguments {
    void (*command)(const Arguments&) = nullptr; // null once help or the version has been printed
    std::vector<Path> inputs;
    Path output;
    bool json = false;
    BackendChoice backend = BackendChoice::Auto;

    std::optional<SceneSpec> scene; // --random
    std::optional<DriveSpec> drive; // --drive
    ScanOptions scans;              // also for single files
    std::optional<Frames> frames;

    std::optional<ClipBox> clip;
    ImageOptions image;
    ExportOptions exported;
    Path saveSensor, map;
    std::optional<std::string> format;
    std::optional<SequenceView> view;
    std::vector<std::int64_t> gaps = DatasetOptions().gaps;
    Shard shard;
    bool skipExisting = false;

    Path predictions, labelMapFile;
    VoteOptions vote;

    double voxelM = 0, poseMarginM = MergeOptions().marginM;
    Vector3 origin;
    CleanThresholds thresholds;
    bool savesScans = false;

    BenchOptions bench;
    Path saveMap;

    RenderArguments render;

    bool noInterop = false, continuous = false;
    std::optional<FlightPath> flight;
};

// Throws UsageError.
Arguments parseArguments(int argc, char** argv);

// Whether any option says how poses are read.
bool describesPoses(const ScanOptions& options);

// ", 120 on the carrier", or nothing without --carrier.
std::string carrierText(const Arguments& arguments, std::int64_t points);

// ", 120 beyond the clip", or nothing without --clip.
std::string clippedText(const Arguments& arguments, std::int64_t points);

// The input of the window or of `render`, unless that is a generated scene.
Source sourceOf(const Arguments& arguments);

Sequence framesOf(const Sequence& scans, const Arguments& arguments); // cut to --frames

// The simulated drive, or the scans named, cut to --frames.
Sequence sequenceOf(const Arguments& arguments, const Progress& progress);

void runWindow(const Arguments& arguments);
void runProject(const Arguments& arguments);
void runUnproject(const Arguments& arguments);
void runLabel(const Arguments& arguments);
void runEvaluate(const Arguments& arguments);
void runRender(const Arguments& arguments);
void runInfo(const Arguments& arguments);
void runDevices(const Arguments& arguments);
void runBench(const Arguments& arguments);
void runMerge(const Arguments& arguments);
void runClean(const Arguments& arguments);
void runCheck(const Arguments& arguments);
void runAlign(const Arguments& arguments);
void runSimulate(const Arguments& arguments);

} // namespace rangeloom
