// Turns a channel's name into the ColourSource that resolve takes, holding its field on the device while it
// is in use.
#pragma once

#include "gpu/render/ColourSource.h"
#include "pipeline/image/LoadedCloud.h"

namespace rangeloom {

// Channels of the 3D view alone.
constexpr const char* heightChannel = "height";
constexpr const char* statusChannel = "kept, hidden, outside";

// How to read a picture's values.
struct Legend {
    std::string channel;
    ColourLimits limits = {}; // of the texels' values
    double bias = 0;          // added to a texel's value to give the field's
    bool ownColours = false;  // no colour map applies
};

class ChannelColours {
public:
    explicit ChannelColours(Backend& backend) : m_values(backend), m_generated(backend), m_sample(backend) {}

    // The cloud's points have changed.
    void forget() { m_legend = {}; }

    // A channel that the cloud lacks gives way to the range.
    void choose(const LoadedCloud& cloud, const std::string& channel);

    // Sets the limits to span all but the outer percent of the whole cloud, so that they hold still as the
    // view moves.
    void sampleLimits(const HeldImage& sensor);

    const ColourSource& source() const { return m_source; }
    const Legend& legend() const { return m_legend; }

private:
    void chooseField(const Field& field);

    DeviceArray<std::uint32_t> m_values;
    DeviceArray<float> m_generated;
    DeviceArray<std::uint32_t> m_sample;
    ColourSource m_source{};
    Legend m_legend;
    bool m_sampled = false;
};

} // namespace rangeloom
