// One document on one backend, kept up to date for the window. Each frame redoes only what the request
// changed: the camera leaves the range image alone, and colours leave both projections alone.
#pragma once

#include "gpu/render/PickStage.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/live/BackgroundIndex.h"
#include "pipeline/live/LiveFrame.h"

namespace rangeloom {

class FrameRenderer {
public:
    // Generates or uploads the document.
    FrameRenderer(std::shared_ptr<Backend> backend, DocumentPtr document, const Progress& progress);

    const std::shared_ptr<Backend>& backend() const { return m_backend; }
    const DocumentPtr& document() const { return m_document; }

    // A frame takes three calls. The first queues the projections, and says which pictures are new.
    const LiveFrame& project(const LiveRequest& request);
    // Fills those pictures, in the backend's memory.
    void resolve(Texel* image, Texel* view);
    // Waits, and adds the counts and the times.
    LiveFrame finish();

    // After a frame: starts to index the cloud in the background, if it is large and that has not been done.
    // `whenDone` is called on another thread, and the next frame then uses the index.
    void startIndexing(const std::function<void()>& whenDone);

    std::optional<Pick> pick(const PickRequest& request);

    // The range image on screen (in a sequence, the whole map's), as the command line makes it.
    HostImage image(const ImageParts& parts);

private:
    struct Span {
        int from, to;
    };

    void loadMap(const LiveRequest& request, const std::optional<LiveRequest>& before);
    void leaveOut(PointRange points);
    Counts withoutLeftOut(Counts counts);
    void forgetIndex();
    bool takeIndex();
    void loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before);
    void setView(const LiveRequest& request);
    Pose scanToWorld() const; // where the scan is drawn, beside a map
    void projectView(const LiveRequest& request);
    std::string describe(const CloudProjector& projector, std::int64_t index) const;

    template <class Work>
    void timed(std::vector<Span>& spans, const Work& work);

    std::shared_ptr<Backend> m_backend;
    DocumentPtr m_document;
    Progress m_progress;      // only for cancelling
    CloudProjector m_main;    // the cloud, or the map
    CloudProjector m_scan;    // the scan beside a map
    CloudProjector m_leftOut; // that scan's own points in the map, which are counted and not shown
    DepthBuffer m_view, m_scanView;
    ChannelColours m_viewColours, m_imageColours, m_scanColours;
    DeviceArray<std::uint8_t> m_removed;
    DeviceArray<PickedPoint> m_picked;
    std::optional<LiveRequest> m_done; // unset while a frame is under way, so that a failure redoes it all
    LiveFrame m_frame;
    std::vector<Pose> m_mapPoses; // at which m_main has the scans
    FrameTimes m_loadTimes;
    bool m_pointsChanged = false, m_projectsImage = false, m_projectsView = false, m_hidesRemoved = false,
         m_onlyScanChanged = false;
    std::vector<Span> m_imageSpans, m_viewSpans;
    std::optional<BackgroundIndex> m_indexing; // last, as it reads m_main
};

} // namespace rangeloom
