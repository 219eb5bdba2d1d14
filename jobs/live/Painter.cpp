#include "jobs/live/Painter.h"

#include "gpu/Stage.h"

#include <map>

namespace rl {

void Painter::choose(const DeviceCloud& cloud, const std::string& channel)
{
    static const std::map<std::string, Paint::Kind> builtIn{{"range", Paint::Range},
                                                            {"x", Paint::X},
                                                            {"y", Paint::Y},
                                                            {"z", Paint::Z},
                                                            {"index", Paint::Index},
                                                            {"normal", Paint::Normal},
                                                            {heightChannel, Paint::Height},
                                                            {fateChannel, Paint::Fates}};
    if (channel == m_legend.channel)
        return;
    m_values = DeviceArray<std::uint32_t>(cloud.backend());
    m_generated = DeviceArray<float>(cloud.backend());
    m_paint = {Paint::Range, {}, float(cloud.origin().z), nullptr, nullptr};
    m_legend = {};
    m_sampled = false;
    if (const auto found = builtIn.find(channel); found != builtIn.end()) {
        m_paint.kind = found->second;
        m_legend.ownColours = m_paint.kind == Paint::Normal || m_paint.kind == Paint::Fates;
    } else if (const auto field = fieldChannel(cloud.host().fields, channel)) {
        if (cloud.scene()) {
            m_generated = cloud.generateIntensity();
            m_paint.values = reinterpret_cast<const std::uint32_t*>(m_generated.data());
        } else {
            chooseField(*field);
        }
        m_paint.kind = Paint::Values;
    }
    m_legend.channel = m_paint.kind == Paint::Range ? "range" : channel;
}

void Painter::chooseField(const Field& field)
{
    const std::optional<Buffer<std::uint32_t>> colours = ownColours(field);
    const Buffer<std::uint32_t> values = colours ? *colours : Buffer<std::uint32_t>(field.rows);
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
    m_paint.values = m_values.share(values);
}

void Painter::sampleLimits(const Image& sensor)
{
    if (std::exchange(m_sampled, true))
        return;
    Paint paint = m_paint;
    paint.sensor = sensor;
    const int count = int(std::min<std::int64_t>(4096, m_legend.ownColours ? 0 : sensor.points.count));
    m_sample.backend().run(SamplePaint{paint, count, m_sample.resize(count)});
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

} // namespace rl
