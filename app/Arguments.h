// The command line, parsed and checked.
#pragma once

#include "bench/Benchmark.h"
#include "jobs/sequence/Clean.h"
#include "jobs/sequence/Comparison.h"
#include "jobs/sequence/Drive.h"
#include "jobs/sequence/OpenSequence.h"

namespace rl {

struct Arguments {
    void (*command)(const Arguments&) = nullptr; // null once help or the version has been printed
    std::vector<Path> inputs;
    Path output;
    bool json = false;
    BackendChoice backend = BackendChoice::Auto;

    std::optional<SceneSpec> scene; // --random
    std::optional<DriveSpec> drive; // --drive
    SequenceOptions sequence;       // and how single files are read
    std::optional<Frames> frames;

    ImageOptions image;
    Path sensorFile, saveSensor;
    ExportOptions exported;
    std::optional<ImageFormat> format;
    bool skipExisting = false;
    std::optional<SequenceView> view;
    SequenceImageOptions sequenceImages;

    double voxelM = 0;
    CleanThresholds thresholds;

    BenchOptions bench;
    Path saveMap;

    bool noInterop = false, continuous = false;
};

// Throws UsageError.
Arguments parseArguments(int argc, char** argv);

// The simulated drive, or the sequence named, cut to --frames.
Sequence sequenceOf(const Arguments& arguments, const Progress& progress);

// One file each.
void runWindow(const Arguments& arguments);
void runProject(const Arguments& arguments);
void runUnproject(const Arguments& arguments);
void runInfo(const Arguments& arguments);
void runDevices(const Arguments& arguments);
void runBench(const Arguments& arguments);
void runMerge(const Arguments& arguments);
void runClean(const Arguments& arguments);
void runSimulate(const Arguments& arguments);

} // namespace rl
