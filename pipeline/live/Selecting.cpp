// From an outline to the points within it.
#include "gpu/render/SelectStage.h"
#include "pipeline/live/FrameRenderer.h"

namespace rangeloom {

// A lasso may cross itself, so a pixel is within it if the outline winds around it at all.
SharedArray<std::uint8_t> Outline::mask(int width, int height) const
{
    SharedArray<std::uint8_t> inside(std::int64_t(width) * height, 0);
    std::vector<std::pair<double, int>> crossings; // of a row: where, and whether down or up
    for (int row = 0; row < height; ++row) {
        const double y = (row + 0.5) / height;
        crossings.clear();
        for (size_t i = 0; i < corners.size(); ++i) {
            const glm::dvec2 from = corners[i], to = corners[(i + 1) % corners.size()];
            if ((from.y <= y) != (to.y <= y))
                crossings.emplace_back(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y),
                                       to.y > y ? 1 : -1);
        }
        std::ranges::sort(crossings);
        const auto pixelAt = [&](double x) {
            return inside.data() + std::int64_t(row) * width +
                   int(std::ceil(std::clamp(x, 0.0, 1.0) * width - 0.5));
        };
        int winding = 0;
        for (size_t i = 0; i + 1 < crossings.size(); ++i) {
            winding += crossings[i].second;
            if (winding != 0)
                std::fill(pixelAt(crossings[i].first), pixelAt(crossings[i + 1].first), 1);
        }
    }
    return inside;
}

PointBits FrameRenderer::selectIn(ShownCloud& cloud, const Outline& outline, const std::uint8_t* mask)
{
    DeviceArray<std::uint32_t> words(*m_backend);
    m_backend->run(SelectPoints{
        outline.band ? cloud.projector().depth().heldImage() : cloud.view().heldImage(), mask,
        cloud.cloud().device().leftOut(), words.resizeFilled(PointBits::wordsFor(cloud.cloud().size()), 0)});
    return PointBits(words.download());
}

PointBits FrameRenderer::select(const Outline& outline)
{
    if (!m_done)
        return {};
    const Viewport& port = m_done->viewport;
    const SensorModel& model = m_frame.plan.model;
    DeviceArray<std::uint8_t> held(*m_backend);
    const std::uint8_t* mask = held.share(outline.band ? outline.mask(model.width, model.height)
                                                       : outline.mask(port.width, port.height));
    if (!m_document->mapIsOfScans())
        return m_document->comparesScans() && outline.band == ScanBand ? PointBits() // they are not the map's
                                                                       : selectIn(m_main, outline, mask);

    const PointBits ofOthers = outline.band == ScanBand ? PointBits() : selectIn(m_main, outline, mask);
    const PointBits ofScan = outline.band == MapBand ? PointBits() : selectIn(m_scan, outline, mask);
    const MergedMap& map = m_document->map;
    const SharedArray<std::uint32_t> words(ofScan.empty() ? 0 : PointBits::wordsFor(map.cloud.size), 0);
    for (const std::int32_t point : ofScan.indices()) {
        const std::int64_t index = map.starts[m_done->scan] + point / map.stride;
        words[index / 32] |= std::uint32_t(point % map.stride == 0) << index % 32;
    }
    return ofOthers | PointBits(words);
}

} // namespace rangeloom
