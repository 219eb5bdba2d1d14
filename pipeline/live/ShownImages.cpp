// The window's pictures and range images on the host, for files.
#include "gpu/projection/CompareStage.h"
#include "pipeline/dataset/ScanImager.h"
#include "pipeline/live/FrameRenderer.h"

namespace rangeloom {

Stills FrameRenderer::stills(const LiveRequest& request)
{
    const LiveFrame& frame = project(request, Pictures::All);
    DeviceArray<Texel> image(*m_backend), view(*m_backend);
    resolve(image.resize(frame.bands * frame.plan.model.pixels()),
            view.resize(std::int64_t(request.viewport.width) * request.viewport.height));
    return {finish(), image.download(), view.download()};
}

Stills FrameRenderer::stillsAside(const LiveRequest& request)
{
    const LiveRequest shown = m_frame.request;
    std::optional<Stills> result;
    try {
        result = stills(request);
    } catch (const std::exception&) { // such as a lack of memory for so large a picture
        stills(shown);
        throw;
    }
    stills(shown);
    return *result;
}

HostImage FrameRenderer::image(SequenceView view, const ImageParts& parts)
{
    if (!m_document->comparesScans())
        return m_main.projector().image(parts);
    switch (view) {
    case SequenceView::Scan:
        return m_scan.projector().image(parts);
    case SequenceView::Map:
        return mapImage(parts);
    case SequenceView::Difference:
        return differenceImage(parts);
    case SequenceView::Residual:
        break;
    }
    return residualImage(parts);
}

HostImage FrameRenderer::mapImage(const ImageParts& parts)
{
    if (!m_document->mapIsOfScans())
        return m_main.projector().image(parts);
    CloudProjector whole(*m_backend);
    const ScanSource& scans = *m_document->sequence;
    whole.load(movedMap(m_document->map, scans.poses, editedPoses(scans, m_frame.request.edits.poses)));
    whole.setFilter(m_main.projector().filter());
    whole.setView(m_frame.plan);
    return whole.image(parts);
}

HostImage FrameRenderer::differenceImage(const ImageParts& parts)
{
    HostImage image = m_scan.projector().image(parts);
    DeviceArray<float> values(*m_backend);
    m_backend->run(CompareImages{Comparison::Difference, m_scan.projector().depth().image(),
                                 m_main.projector().depth().image(), NAN, values.resize(image.range.size())});
    image.points.fields.insert(
        image.points.fields.begin(),
        Field::wrap(settings::view.nameOf(SequenceView::Difference), values.download()));
    image.poseInWorld = m_frame.plan.pose;
    return image;
}

HostImage FrameRenderer::residualImage(const ImageParts& parts)
{
    const LiveRequest& request = m_frame.request;
    const DatasetOptions options = request.datasetOptions(SequenceView::Residual);
    const ScanSource scan = request.editedSequence().frames(request.scan, request.scan + 1);
    const FittedSensor sensor = m_document->fitter->fit(options.image, m_progress);
    const MergedMap noMap{};
    NoteList notes;
    const ImagingJob job{scan, options, sensor, noMap, parts, notes, m_progress};
    return ScanImager(*m_backend, job).imageOf(0);
}

} // namespace rangeloom
