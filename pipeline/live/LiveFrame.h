// What the window asks of the pipeline, and what it gets back.
#pragma once

#include "core/Stopwatch.h"
#include "pipeline/image/ViewPlanner.h"
#include "pipeline/live/ChannelColours.h"
#include "pipeline/live/Document.h"
#include "pipeline/live/PoseEdits.h"

namespace rangeloom {

struct Viewport {
    Pose camera; // looks along x, with z up
    int width = 0, height = 0;
    double focalPx = 1;

    bool operator==(const Viewport&) const = default;
};

struct LiveRequest {
    DocumentPtr document;
    BackendChoice backend = BackendChoice::Auto;
    bool forceCopy = false;
    ImageOptions options;
    Viewport viewport;
    int pointPx = 2;
    std::string viewChannel = heightChannel, imageChannel = "range";
    std::int64_t scan = 0;
    PoseEdits poseEdits;
    int layer = 0; // that is shown, if the image has as many
    std::shared_ptr<const CleanedMap> cleaned;
    bool hideRemoved = false;
    bool continuous = false; // redo everything each frame, for measuring

    bool operator==(const LiveRequest&) const = default;

    // The document's, with the poses as they were edited.
    ScanSource editedSequence() const;
};

// In milliseconds; unset for a stage that did not run in this frame.
struct FrameTimes {
    std::optional<double> load, upload, index, project, view, transfer;
};

enum class IndexState {
    None, // the cloud is too small to need one, or there was no memory for it
    Building,
    Ready,
    ReadyOnHost, // the GPU holds only the leaves that it has read lately
};

// The range pane shows one image, or three: the scan, the map, and their difference.
enum Band { ScanBand, MapBand, DifferenceBand };

struct LiveFrame {
    LiveRequest request;
    ViewPlan plan;
    Pose sensorOnScan; // beside a map: the plan's sensor, in the frame of the scan's pose
    Counts counts;
    Box bounds;
    std::vector<std::string> channels;
    Legend viewLegend, imageLegend;
    int bands = 1;
    int layer = 0; // that is shown
    bool imageIsNew = false, viewIsNew = false;
    FrameTimes times;
    IndexState index = IndexState::None;
    std::string indexFailure;
    double imageShareRead = 1, viewShareRead = 1; // of the points, when each picture was last projected
};

struct PickRequest {
    std::optional<int> band; // unset for the 3D view
    int row = 0, column = 0;
};

struct Pick {
    std::int64_t index = 0;
    glm::dvec3 point{0.0}; // in the file's coordinates, or the world's
    double rangeM = 0, azimuthDeg = 0, elevationDeg = 0;
    int row = -1, column = -1; // in the range image
    PointStatus status = PointStatus::Kept;
    std::string details; // its fields, its scan and its evidence
};

} // namespace rangeloom
