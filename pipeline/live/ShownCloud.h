// One cloud in both pictures of the window: what is shown of it, its two projections, and their colours.
#pragma once

#include "core/Remembered.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/live/LiveFrame.h"

namespace rangeloom {

// Of a cloud's own points.
struct PointMarks {
    PointBits hidden, selected, removed;

    bool operator==(const PointMarks&) const = default;
};

class ShownCloud {
public:
    // `classes` may be null, and must outlast this.
    ShownCloud(Backend& backend, const Classes* classes);

    void load(const PointCloud& cloud);
    void load(const SceneSpec& scene, const Progress& progress);
    void move(const PointCloud& moved); // the same points and fields, at other places

    // Which of its pictures have to be done again.
    struct Outdated {
        bool imagePoints = false, viewPoints = false, imageColours = false, viewColours = false;

        Outdated operator|(const Outdated& other) const;
    };

    // Takes the request's clip, classes and channels. `toWorld` is where the cloud lies.
    Outdated show(const LiveRequest& request, const PointMarks& marks, const Pose& toWorld);

    void projectView(const Viewport& port);
    void fitViewScale(); // once the colours or the points have changed, and the range image is projected
    void fitImageScale(int layer);

    // For the stages that resolve the two pictures.
    ColourSource imageSource(int layer);
    ColourSource viewSource();

    CloudProjector& projector() { return m_projector; }
    const LoadedCloud& cloud() const { return m_projector.cloud(); }
    const BoundedCloud& viewPoints();
    DepthBuffer& view() { return m_view; }
    const Pose& toWorld() const { return m_toWorld; }
    const Legend& viewLegend() const { return m_viewColours.legend(); }
    const Legend& imageLegend() const { return m_imageColours.legend(); }

private:
    void forgetPoints();
    ColourSource withMarks(ColourSource source, const HeldPoints& points, int layer);

    const Classes* m_classes;
    CloudProjector m_projector;
    DepthBuffer m_view;
    PointFilter m_viewFilter;
    FilteredCloud m_viewFiltered; // unless the range image has the same filter
    Pose m_toWorld;
    ChannelColours m_viewColours, m_imageColours;
    bool m_viewScaleIsFitted = false;
    PointMarks m_marks;
    DeviceArray<std::uint32_t> m_selected, m_removed;
    Remembered<std::pair<std::set<int>, std::string>, PointBits> m_ofHiddenClasses;
    Remembered<std::pair<PointBits, PointBits>, PointBits> m_allHidden;
};

} // namespace rangeloom
