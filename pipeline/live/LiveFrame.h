// What the window asks of the pipeline, and what it gets back.
#pragma once

#include "core/Stopwatch.h"
#include "pipeline/image/ViewPlanner.h"
#include "pipeline/live/ChannelColours.h"
#include "pipeline/live/Document.h"
#include "pipeline/live/Edits.h"

namespace rangeloom {

struct CleanedMap;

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
    Edits edits;
    int layer = 0; // that is shown, if the image has as many
    std::shared_ptr<const CleanedMap> cleaned;
    bool hideRemoved = false;
    std::optional<int> examinedClass;    // whose errors are shown, in place of all
    std::uint32_t scanColour = 0xffffff; // in the 3D view, beside a map
    bool continuous = false;             // redo everything each frame, for measuring

    bool operator==(const LiveRequest&) const = default;

    // The document's, with the poses as they were edited.
    ScanSource editedSequence() const;
    std::int64_t part() const { return document->partOf(scan); }

    // For images of the sequence like those that are shown.
    DatasetOptions datasetOptions(SequenceView view) const;
};

// The channels that the two views offer for a cloud with these.
std::vector<std::string> imageChannelsOf(const Document& document, const std::vector<Field>& fields);
std::vector<std::string> viewChannelsOf(const std::vector<std::string>& imageChannels);

// What the 3D view of a document is first coloured by.
std::string usualViewChannel(const Document& document);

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
    Pose sensorOnScan;               // beside a map: the plan's sensor, in the frame of the scan's pose
    Counts counts;                   // of the points that the range image shows or could show
    std::int64_t pointsNotShown = 0; // in the range image, since they are hidden from view or clipped
    std::int64_t selectedPoints = 0, removedPoints = 0;
    Box bounds, shownBounds;           // of all the points, and of those that the 3D view shows
    std::vector<std::string> channels; // of the range image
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
    std::optional<std::int64_t> indexInMap; // if it has a place in a map of scans
    std::vector<std::string> fields;        // each with its name
    std::string details;                    // its classes, its scan and its evidence

    std::string text(size_t mostFields = SIZE_MAX) const; // in a few lines
};

} // namespace rangeloom
