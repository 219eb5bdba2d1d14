#include "gpu/DepthBuffer.h"

#include "gpu/Stage.h"

namespace rl {

CloudExtent measureExtent(const DeviceCloud& cloud, const Lens& lens)
{
    DeviceArray<Tally> slots(cloud.backend());
    cloud.backend().run(Extent{cloud.points(), lens, slots.resizeFilled(tallySlots, 0)});
    const Tally tally = sumTallies(cloud.backend(), slots.data());
    const Span &elevation = tally.spans[0], &squared = tally.spans[1];
    if (elevation.empty())
        return {};
    return {false, 180.0 * elevation.high(), 180.0 * elevation.low(), std::sqrt(squared.low())};
}

void DepthBuffer::project(const DeviceCloud& cloud, const Lens& lens)
{
    const int teams = m_backend->teamsFor(cloud.size(), lens.pixels());
    const int layers = m_backend->isCuda() ? 1 : teams;
    const bool canCull = lens.kind == LensKind::Pinhole || lens.maxSquared < infinity;
    int* visible = canCull ? m_visible.resize(1 + blocksFor(cloud.size())) : nullptr;
    constexpr std::int64_t pointsToFillPixel = 100;
    const bool inRounds = m_backend->isCuda() && lens.kind == LensKind::Even && !canCull &&
                          cloud.size() >= pointsToFillPixel * lens.pixels() && cloud.isUnordered();
    std::uint32_t* ceilings =
        inRounds ? m_ceilings.resize(std::int64_t(ceilingRounds) * ceilingsFor(lens.pixels())) : nullptr;
    Tally* tally = m_tally.resize(std::int64_t(2) * tallySlots);
    Key* keys = m_keys.resize(std::int64_t(layers) * lens.pixels());
    m_image = {cloud.points(), lens, keys};
    m_resolved = false;
    m_backend->run(
        Project{cloud.points(), cloud.blocks(), lens, keys, teams, layers, tally, visible, ceilings});
}

void DepthBuffer::resolve(Paint paint, Texel* texels)
{
    Tally* tally = m_tally.data() + tallySlots;
    if (std::exchange(m_resolved, true))
        m_backend->fill(tally, 0, tallySlots * sizeof(Tally));
    paint.sensor = m_image;
    m_backend->run(Resolve{paint, texels, tally});
}

Resolved DepthBuffer::result() const
{
    const Tally tally = sumTallies(*m_backend, m_tally.data(), 2 * tallySlots);
    const std::int64_t count = m_image.points.count, padding = blocksFor(count) * blockPoints - count;
    Counts counts{tally.kept, 0, tally.outside, tally.invalid - padding};
    counts.hidden = count - counts.points();
    const Span& span = tally.spans[0];
    return {counts, span.empty() ? ColourLimits() : ColourLimits{span.low(), span.high()}};
}

RangeImage DepthBuffer::download(const DeviceCloud& cloud, const ImageParts& parts) const
{
    RangeImage image;
    image.counts = result().counts;
    const Buffer<Texel> texels = m_texels.download();
    image.range = Buffer<float>(texels.size());
    image.index = Buffer<std::int32_t>(texels.size());
    std::transform(texels.begin(), texels.end(), image.range.begin(),
                   [](const Texel& texel) { return texel.range; });
    std::transform(texels.begin(), texels.end(), image.index.begin(),
                   [](const Texel& texel) { return std::int32_t(texel.value); });
    if (parts.points)
        image.points = cloud.gather(image.index);
    if (parts.normals) {
        DeviceArray<Vec3> normals(*m_backend);
        m_backend->run(Normals{m_image, normals.resize(texels.size())});
        image.normals = {normals.download().storage(), 3 * texels.size()};
    }
    if (parts.pixels) {
        DeviceArray<int> pixels(*m_backend);
        m_backend->run(PixelsOfPoints{m_image, pixels.resize(2 * cloud.size())});
        image.pixels = pixels.download();
    }
    return image;
}

} // namespace rl
