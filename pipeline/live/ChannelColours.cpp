#include "pipeline/live/ChannelColours.h"

#include "core/HostImage.h"
#include "gpu/render/SampleStage.h"

#include <map>

namespace rangeloom {

Colouring Legend::colouring(const ColourChoice& choice) const
{
    if (choice.limits)
        return {choice.colormap, ColourScale::even(*choice.limits)};
    const ColourScale fitted = scale.shifted(bias);
    return {choice.colormap,
            choice.colormap == Colormap::Diverging ? ColourScale::even(symmetric(fitted.limits())) : fitted};
}

bool ChannelColours::choose(const LoadedCloud& cloud, const std::string& channel,
                            std::optional<int> examinedClass)
{
    static const std::map<std::string, ColourSource::Kind> builtIn{{"range", ColourSource::Range},
                                                                   {"x", ColourSource::X},
                                                                   {"y", ColourSource::Y},
                                                                   {"z", ColourSource::Z},
                                                                   {"index", ColourSource::Index},
                                                                   {"normal", ColourSource::Normal},
                                                                   {heightChannel, ColourSource::Height},
                                                                   {statusChannel, ColourSource::Status}};
    const std::pair wanted(channel, channel == errorsChannel ? examinedClass : std::nullopt);
    if (m_chosen == wanted)
        return false;
    m_chosen.reset();
    m_values = DeviceArray<std::uint32_t>(cloud.backend());
    m_generated = DeviceArray<float>(cloud.backend());
    m_source = {ColourSource::Range, float(cloud.origin().z)};
    m_legend = {};
    const std::vector<Field>& fields = cloud.host().fields;
    if (const auto found = builtIn.find(channel); found != builtIn.end()) {
        m_source.kind = found->second;
        m_legend.ownColours = m_source.kind == ColourSource::Normal || m_source.kind == ColourSource::Status;
        if (m_source.kind == ColourSource::Status)
            m_legend.key = {{"kept", keptColour}, {"hidden", hiddenColour}, {"outside", outsideColour}};
    } else if (const auto colours =
                   m_classes ? classColoursOf(*m_classes, fields, channel, examinedClass) : std::nullopt) {
        chooseColours(colours->ofPoints);
        m_legend.showsClasses = true;
        m_legend.key = colours->key;
    } else if (const auto field = fieldChannel(fields, channel)) {
        chooseField(cloud, *field);
    }
    m_legend.channel = m_source.kind == ColourSource::Range ? "range" : channel;
    m_chosen = wanted;
    return true;
}

void ChannelColours::chooseColours(const SharedArray<std::uint32_t>& colours)
{
    for (std::uint32_t& colour : colours)
        colour |= literalColour;
    m_source.kind = ColourSource::Values;
    m_source.values = m_values.share(colours);
    m_legend.ownColours = true;
}

void ChannelColours::chooseField(const LoadedCloud& cloud, const Field& field)
{
    m_source.kind = ColourSource::Values;
    if (cloud.scene()) {
        m_generated = generateIntensity(*cloud.scene(), cloud.backend());
        m_source.values = reinterpret_cast<const std::uint32_t*>(m_generated.data());
        return;
    }
    if (const std::optional<SharedArray<std::uint32_t>> colours = ownColours(field))
        return chooseColours(*colours);
    // A float32 would flatten a sweep's timestamps to one value, so large values are kept relative to the
    // first.
    if (field.rows > 0 && field.type != Scalar::of<float>() && std::abs(field.at(0)) > 1e6 &&
        std::isfinite(field.at(0)))
        m_legend.bias = field.at(0);
    const SharedArray<std::uint32_t> values(field.rows);
    for (std::int64_t i = 0; i < field.rows; ++i) {
        const auto value = float(field.at(i) - m_legend.bias);
        values[i] = std::abs(value) < 1e38f ? bitCast<std::uint32_t>(value) : literalColour | unknownColour;
    }
    m_source.values = m_values.share(values);
}

void ChannelColours::fitScaleToPoints(const HeldPoints& points, const HeldImage& sensor)
{
    fitScale(points, sensor, 0, {});
}

void ChannelColours::fitScaleToImage(const HeldImage& image, const ValueRange& values)
{
    fitScale(image.points, image, image.projection.pixels(), values);
}

// Samples the pixels, or with none the points.
void ChannelColours::fitScale(const HeldPoints& points, const HeldImage& sensor, std::int64_t pixels,
                              ValueRange values)
{
    if (m_legend.ownColours)
        return;
    ColourSource sampled = m_source;
    sampled.sensor = sensor;
    sampled.points = points;
    // Where a few points are left of many, it takes more samples to meet them. Pixels are sampled in every
    // frame.
    constexpr size_t enoughValues = 200;
    const bool ofPixels = pixels > 0;
    const std::int64_t most =
        ofPixels ? std::min<std::int64_t>(pixels, 1 << 16) : std::min<std::int64_t>(points.count, 1 << 24);
    std::vector<float> sample;
    for (std::int64_t wanted = ofPixels ? 1024 : 4096, count = 0;
         sample.size() < enoughValues && count < most; wanted *= 16) {
        count = std::min(wanted, most);
        m_sample.backend().run(SampleColours{sampled,
                                             ofPixels ? SampleColours::Pixels : SampleColours::Points,
                                             int(count), m_sample.resize(count)});
        sample.clear();
        for (const std::uint32_t bits : m_sample.download()) {
            if (bits < literalColour)
                values.include(sample.emplace_back(bitCast<float>(bits)));
        }
    }
    std::ranges::sort(sample);
    ColourLimits limits = values.empty() ? ColourLimits() : ColourLimits{values.low(), values.high()};
    // A few outliers must not take most of the colours, so an even scale leaves out the outer percents.
    if (const size_t outer = sample.size() / 100;
        m_source.kind != ColourSource::Range && outer > 0 && sample[outer] < sample.rbegin()[long(outer)])
        limits = {sample[outer], sample.rbegin()[long(outer)]};
    m_legend.scale = m_source.kind == ColourSource::Range ? ColourScale::spread(sample, limits)
                                                          : ColourScale::even(limits);
}

} // namespace rangeloom
