// Draws the window's views as a picture of any size. It needs fonts, but neither a display nor OpenGL.
#pragma once

#include "io/files/OutputFile.h"
#include "pipeline/live/FigureOptions.h"
#include "pipeline/live/FrameRenderer.h"
#include "ui/view/Camera.h"
#include "ui/view/Overlays.h"

#include <QImage>

namespace rangeloom {

class Figure {
public:
    // `shown` is any frame of the document, from which the layout and the usual camera follow. Throws
    // UsageError.
    Figure(FigureOptions options, const LiveFrame& shown);

    // How many of its pixels stand for one of the window's, in text and lines.
    static double scaleOf(const FigureOptions& options);
    static void check(const FigureOptions& options);

    void shiftCamera(const glm::dvec3& shift) { m_camera.target += shift; }

    // That request, with the figure's viewport. draw() takes its stills.
    LiveRequest requestLike(LiveRequest request) const;
    QImage draw(const Stills& stills) const;

private:
    void drawCloud(QPainter& painter, const Stills& stills) const;
    void drawImages(QPainter& painter, const Stills& stills) const;
    QRect inPixels(const QRect& area) const;

    FigureOptions m_options;
    double m_scale;
    Ink m_ink;
    QRect m_viewArea, m_imageArea; // in pixels of the window; either may be empty
    Camera m_camera;
};

// The renderer is left as it was.
QImage figureOfLastFrame(FrameRenderer& renderer, const FigureOptions& options);

// One of the range images, pixel for pixel, in the colours of the screen.
QImage pictureOfImage(const Stills& stills, int band, const FigureOptions& look);

// Throws UsageError for any other name than a .png's, and FileError for one that is an input or cannot be
// written.
void checkPictureOutput(const Path& path, const InputGuard& inputs);
void savePng(const Path& path, const QImage& image);

} // namespace rangeloom
