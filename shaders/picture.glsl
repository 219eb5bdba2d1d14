#version 330 core
// What both fragment shaders start with: reading a Texel (gpu/render/Texel.h), and colouring it.
// pipeline/live/Shading.cpp does the same for figures.
const int steps = 8; // of a ColourScale

uniform usamplerBuffer texels;
uniform ivec2 size;
uniform sampler2D colormap;
uniform float scale[steps + 1];
uniform uint highlightedValue;
uniform float otherBrightness;

in vec2 place;
out vec4 colour;

float rangeOf(uvec2 texel)
{
    return uintBitsToFloat(texel.x);
}

float shareOf(float value)
{
    if (!(scale[steps] > scale[0]))
        return 0.5;
    float share = 0.0;
    for (int i = 0; i < steps; ++i)
        share += clamp((value - scale[i]) / max(scale[i + 1] - scale[i], 1e-30), 0.0, 1.0);
    return share / float(steps);
}

vec3 colourOf(uvec2 texel)
{
    float brightness = texel.y == highlightedValue ? 1.0 : otherBrightness;
    if (texel.y >= 0xFF000000u)
        return brightness * vec3((uvec3(texel.y) >> uvec3(16, 8, 0)) & 255u) / 255.0;
    float share = shareOf(uintBitsToFloat(texel.y));
    return brightness * texelFetch(colormap, ivec2(min(share * 256.0, 255.0), 0), 0).rgb;
}
