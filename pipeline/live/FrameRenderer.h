// One document on one backend, kept up to date for the window. Each frame redoes only what the request
// changed: the camera leaves the range image alone, and colours leave both projections alone.
#pragma once

#include "gpu/render/PickStage.h"
#include "pipeline/live/BackgroundIndex.h"
#include "pipeline/live/Outline.h"
#include "pipeline/live/ShownCloud.h"

namespace rangeloom {

// A frame's pictures on the host.
struct Stills {
    LiveFrame frame;
    SharedArray<Texel> image, view; // `image` has band after band
};

class FrameRenderer {
public:
    // Generates or uploads the document.
    FrameRenderer(std::shared_ptr<Backend> backend, DocumentPtr document, const Progress& progress);

    const std::shared_ptr<Backend>& backend() const { return m_backend; }
    const DocumentPtr& document() const { return m_document; }

    // A frame takes three calls. The first queues the projections, and says which pictures are new.
    enum class Pictures { Outdated, All };
    const LiveFrame& project(const LiveRequest& request, Pictures wanted = Pictures::Outdated);
    // Fills those pictures, in the backend's memory.
    void resolve(Texel* image, Texel* view);
    // Waits, and adds the counts and the times.
    LiveFrame finish();

    // All three, for a frame that is not drawn through OpenGL.
    Stills stills(const LiveRequest& request);
    // The same, after which all is again as the last frame left it.
    Stills stillsAside(const LiveRequest& request);

    // After a frame: starts to index the cloud in the background, if it is large and that has not been done.
    // `whenDone` is called on another thread, and the next frame then uses the index.
    void startIndexing(const std::function<void()>& whenDone);

    // The rest is of the last frame.
    const LiveFrame& frame() const { return m_frame; }
    std::optional<Pick> pick(const PickRequest& request);

    // The points of the document's current part that are shown within the outline, and those behind them.
    PointBits select(const Outline& outline);

    // The range image as the command line makes it, without what is hidden. The view counts only beside a
    // map. There the map's image is of all the scans, and a residual is of hidden points too.
    HostImage image(SequenceView view, const ImageParts& parts);

private:
    struct Span {
        int from, to;
    };

    void moveMap(const LiveRequest& request, const std::optional<LiveRequest>& before);
    void leaveOut(PointRange points);
    ShownCloud::Outdated showClouds(const LiveRequest& request);
    void countPoints();
    void fitImageScale();
    void forgetIndex();
    bool takeIndex();
    void loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before);
    void setView(const LiveRequest& request);
    PickedPoint pickIn(ShownCloud& cloud, const PickRequest& request);
    std::string describe(const ShownCloud& cloud, const Pick& pick) const;
    PointBits selectIn(ShownCloud& cloud, const Outline& outline, const std::uint8_t* mask);
    HostImage mapImage(const ImageParts& parts);
    HostImage differenceImage(const ImageParts& parts);
    HostImage residualImage(const ImageParts& parts);

    template <class Work>
    void timed(std::vector<Span>& spans, const Work& work);

    std::shared_ptr<Backend> m_backend;
    DocumentPtr m_document;
    Progress m_progress;      // only for cancelling
    ShownCloud m_main;        // the cloud, or the map
    ShownCloud m_scan;        // the scan beside a map
    CloudProjector m_leftOut; // that scan's own points in the map, which are counted and not shown
    Remembered<std::pair<std::shared_ptr<const CleanedMap>, Corrections>, PointBits> m_removed;
    Remembered<std::pair<PointBits, PointBits>, PointBits> m_hidden;
    Remembered<std::pair<std::int64_t, PointMarks>, PointMarks> m_scanMarks;
    DeviceArray<PickedPoint> m_picked;
    std::optional<LiveRequest> m_done; // unset while a frame is under way, so that a failure redoes it all
    LiveFrame m_frame;
    std::vector<Pose> m_mapPoses; // at which m_main has the scans
    FrameTimes m_loadTimes;
    bool m_pointsChanged = false, m_projectsImage = false, m_projectsView = false, m_keepsImageScale = false;
    std::vector<Span> m_imageSpans, m_viewSpans;
    std::optional<BackgroundIndex> m_indexing; // last, as it reads m_main
};

} // namespace rangeloom
