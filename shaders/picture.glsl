#version 330 core
// What both fragment shaders start with: reading a Texel (gpu/render/Texel.h), and colouring it.
uniform usamplerBuffer texels;
uniform ivec2 size;
uniform sampler2D colormap;
uniform vec2 limits;

in vec2 place;
out vec4 colour;

float rangeOf(uvec2 texel)
{
    return uintBitsToFloat(texel.x);
}

vec3 colourOf(uvec2 texel)
{
    if (texel.y >= 0xFF000000u)
        return vec3((uvec3(texel.y) >> uvec3(16, 8, 0)) & 255u) / 255.0;
    float share = limits.y > limits.x ? (uintBitsToFloat(texel.y) - limits.x) / (limits.y - limits.x) : 0.5;
    return texelFetch(colormap, ivec2(clamp(share * 256.0, 0.0, 255.0), 0), 0).rgb;
}
