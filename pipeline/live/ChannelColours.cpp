#include "pipeline/live/ChannelColours.h"

#include "core/Colours.h"
#include "core/HostImage.h"
#include "gpu/render/SampleStage.h"

#include <map>

namespace rangeloom {

void ChannelColours::choose(const LoadedCloud& cloud, const std::string& channel)
{
    static const std::map<std::string, ColourSource::Kind> builtIn{{"range", ColourSource::Range},
                                                                   {"x", ColourSource::X},
                                                                   {"y", ColourSource::Y},
                                                                   {"z", ColourSource::Z},
                                                                   {"index", ColourSource::Index},
                                                                   {"normal", ColourSource::Normal},
                                                                   {heightChannel, ColourSource::Height},
                                                                   {statusChannel, ColourSource::Status}};
    if (channel == m_legend.channel)
        return;
    m_values = DeviceArray<std::uint32_t>(cloud.backend());
    m_generated = DeviceArray<float>(cloud.backend());
    m_source = {ColourSource::Range, {}, float(cloud.origin().z), nullptr, nullptr};
    m_legend = {};
    m_sampled = false;
    if (const auto found = builtIn.find(channel); found != builtIn.end()) {
        m_source.kind = found->second;
        m_legend.ownColours = m_source.kind == ColourSource::Normal || m_source.kind == ColourSource::Status;
    } else if (const auto field = fieldChannel(cloud.host().fields, channel)) {
        if (cloud.scene()) {
            m_generated = generateIntensity(*cloud.scene(), cloud.backend());
            m_source.values = reinterpret_cast<const std::uint32_t*>(m_generated.data());
        } else {
            chooseField(*field);
        }
        m_source.kind = ColourSource::Values;
    }
    m_legend.channel = m_source.kind == ColourSource::Range ? "range" : channel;
}

void ChannelColours::chooseField(const Field& field)
{
    const std::optional<SharedArray<std::uint32_t>> colours = ownColours(field);
    const SharedArray<std::uint32_t> values = colours ? *colours : SharedArray<std::uint32_t>(field.rows);
    m_legend.ownColours = colours.has_value();
    // A float32 would flatten a sweep's timestamps to one value, so large values are kept relative to the
    // first.
    if (!colours && field.rows > 0 && field.type != Scalar::of<float>() && std::abs(field.at(0)) > 1e6 &&
        std::isfinite(field.at(0)))
        m_legend.bias = field.at(0);
    for (std::int64_t i = 0; i < field.rows; ++i) {
        const float value = colours ? 0 : float(field.at(i) - m_legend.bias);
        values[i] = colours                   ? values[i] | literalColour
                    : std::abs(value) < 1e38f ? bitCast<std::uint32_t>(value)
                                              : literalColour | unknownColour;
    }
    m_source.values = m_values.share(values);
}

void ChannelColours::sampleLimits(const HeldImage& sensor)
{
    if (std::exchange(m_sampled, true))
        return;
    ColourSource sampled = m_source;
    sampled.sensor = sensor;
    constexpr std::int64_t sampledPoints = 4096; // enough to place the outer percents
    const int count =
        int(std::min(sampledPoints, m_legend.ownColours ? std::int64_t(0) : sensor.points.count));
    m_sample.backend().run(SampleColours{sampled, count, m_sample.resize(count)});
    std::vector<float> values;
    for (const std::uint32_t bits : m_sample.download()) {
        if (bits < literalColour)
            values.push_back(bitCast<float>(bits));
    }
    std::sort(values.begin(), values.end());
    const size_t outer = values.size() / 100;
    if (!values.empty()) {
        const bool flat = values[outer] == values[values.size() - 1 - outer];
        m_legend.limits = {values[flat ? 0 : outer], values[values.size() - 1 - (flat ? 0 : outer)]};
    }
}

} // namespace rangeloom
