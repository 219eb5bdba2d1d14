// One subject on one backend, kept up to date for the window. Each frame redoes only what the request
// changed: the camera leaves the range image alone, and colours leave both projections alone.
#pragma once

#include "gpu/stages/Lookup.h"
#include "jobs/Projector.h"
#include "jobs/live/LiveFrame.h"

namespace rl {

class LiveScene {
public:
    // Generates or uploads the subject.
    LiveScene(std::shared_ptr<Backend> backend, SubjectPtr subject, const Progress& progress);

    const std::shared_ptr<Backend>& backend() const { return m_backend; }
    const SubjectPtr& subject() const { return m_subject; }

    // A frame takes three calls. The first queues the projections, and says which pictures are new.
    const LiveFrame& project(const LiveRequest& request);
    // Fills those pictures, in the backend's memory.
    void resolve(Texel* image, Texel* view);
    // Waits, and adds the counts and the times.
    LiveFrame finish();

    std::optional<Pick> pick(const PickRequest& request);

    // The range image on screen (in a sequence, the map's), as the command line makes it.
    RangeImage image(const ImageParts& parts) { return m_main.image(parts); }

private:
    struct Span {
        int from, to;
    };

    void loadPoints(const LiveRequest& request, const std::optional<LiveRequest>& before);
    void aim(const LiveRequest& request);
    void projectView(const LiveRequest& request);
    std::string describe(const Projector& projector, std::int64_t index) const;

    template <class Work>
    void timed(std::vector<Span>& spans, const Work& work);

    std::shared_ptr<Backend> m_backend;
    SubjectPtr m_subject;
    Projector m_main, m_scan;
    DepthBuffer m_view, m_scanView;
    Painter m_viewPainter, m_imagePainter, m_scanPainter;
    DeviceArray<std::uint8_t> m_removed;
    DeviceArray<Probed> m_probed;
    std::optional<LiveRequest> m_done; // unset while a frame is under way, so that a failure redoes it all
    LiveFrame m_frame;
    FrameTimes m_loadTimes;
    bool m_pointsChanged = false, m_projectsImage = false, m_hidesRemoved = false, m_onlyScanChanged = false;
    std::vector<Span> m_imageSpans, m_viewSpans;
};

} // namespace rl
