// Turns a channel's name into the ColourSource that resolve takes, holding its field on the device while it
// is in use.
#pragma once

#include "gpu/render/ColourSource.h"
#include "pipeline/image/LoadedCloud.h"
#include "pipeline/live/ClassColours.h"
#include "pipeline/live/Colouring.h"

namespace rangeloom {

// Channels of the 3D view alone.
constexpr const char* heightChannel = "height";
constexpr const char* statusChannel = "kept, hidden, outside";

// How to read a picture's values.
struct Legend {
    std::string channel;
    ColourScale scale = ColourScale::even({}); // fitted to the texels' values
    double bias = 0;                           // added to a texel's value to give the field's
    bool ownColours = false;                   // no colour map applies
    bool showsClasses = false;                 // in those colours
    std::vector<KeyEntry> key = {};            // of a few such colours

    // Its scale is in the field's values.
    Colouring colouring(const ColourChoice& choice) const;
};

class ChannelColours {
public:
    // `classes` may be null, and must outlast this.
    ChannelColours(Backend& backend, const Classes* classes)
        : m_classes(classes), m_values(backend), m_generated(backend), m_sample(backend)
    {
    }

    // The cloud's points have changed.
    void forget() { m_chosen.reset(); }

    // A channel that the cloud lacks gives way to the range. True if the colours have changed.
    bool choose(const LoadedCloud& cloud, const std::string& channel, std::optional<int> examinedClass);

    // To the whole of these points, so that it holds still as the view moves.
    void fitScaleToPoints(const HeldPoints& points, const HeldImage& sensor);
    // `values` spans those of the image's texels. Both wait for the backend.
    void fitScaleToImage(const HeldImage& image, const ValueRange& values);

    const ColourSource& source() const { return m_source; }
    const Legend& legend() const { return m_legend; }

private:
    void chooseField(const LoadedCloud& cloud, const Field& field);
    void chooseColours(const SharedArray<std::uint32_t>& colours);
    void fitScale(const HeldPoints& points, const HeldImage& sensor, std::int64_t pixels, ValueRange values);

    const Classes* m_classes;
    DeviceArray<std::uint32_t> m_values;
    DeviceArray<float> m_generated;
    DeviceArray<std::uint32_t> m_sample;
    ColourSource m_source{};
    Legend m_legend;
    std::optional<std::pair<std::string, std::optional<int>>> m_chosen;
};

} // namespace rangeloom
