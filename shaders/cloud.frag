// The 3D view. Eye-dome lighting darkens a point by how far its neighbours stand in front of it.
uniform int lightingPx; // how far away the neighbours are; 0 turns the lighting off

float inFront(ivec2 pixel, float range)
{
    pixel = clamp(pixel, ivec2(0), size - 1);
    float other = rangeOf(texelFetch(texels, pixel.y * size.x + pixel.x).xy);
    return other < 0.0 ? 0.0 : clamp(1.0 - other / range, 0.0, 0.04);
}

void main()
{
    ivec2 pixel = clamp(ivec2(place * vec2(size)), ivec2(0), size - 1);
    uvec2 texel = texelFetch(texels, pixel.y * size.x + pixel.x).xy;
    float range = rangeOf(texel);
    if (range < 0.0) {
        colour = vec4(mix(vec3(0.085, 0.10, 0.13), vec3(0.035, 0.04, 0.055), place.y), 1.0);
        return;
    }
    float shade = 0.0;
    if (lightingPx > 0) {
        shade = inFront(pixel + ivec2(lightingPx, 0), range) + inFront(pixel - ivec2(lightingPx, 0), range) +
                inFront(pixel + ivec2(0, lightingPx), range) + inFront(pixel - ivec2(0, lightingPx), range);
    }
    colour = vec4(colourOf(texel) / (1.0 + 24.0 * shade), 1.0);
}
