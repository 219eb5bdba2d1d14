// The 3D view above the range image, tied to the session and to each other.
#pragma once

#include "ui/Session.h"
#include "ui/view/CloudView.h"
#include "ui/view/ColourControls.h"
#include "ui/view/RangeAxes.h"

#include <QSplitter>

namespace rangeloom {

class Views : public QSplitter {
public:
    explicit Views(Session& session);

    CloudView* cloud() const { return m_cloud; }
    RangeCanvas* range() const { return m_range; }
    ColourControls* rangeControls() const { return m_rangeControls; }

    // Fills in the camera, the colours and the part of the range image that are shown.
    void describeLook(FigureOptions& figure) const;

private:
    void addCloudControls();
    void showFrame(const Frame& frame);
    void showControls(const Frame& frame);
    void recolour();
    void hover(const std::optional<PickRequest>& place);
    void showPick(const std::optional<Pick>& pick);

    Session& m_session;
    CloudView* m_cloud = new CloudView;
    RangeCanvas* m_range = new RangeCanvas;
    RangeAxes* m_axes = new RangeAxes(m_range);
    ColourControls* m_cloudControls = new ColourControls("3D");
    ColourControls* m_rangeControls = new ColourControls("Image");
    QDoubleSpinBox *m_differenceLimit, *m_layer;
    std::optional<PickRequest> m_hovered;
    bool m_showsTallImage = false;
};

} // namespace rangeloom
