// One range image, with no smoothing.
uniform vec4 window; // the part that is shown: left, top, width and height, in pixels of the image
uniform int firstTexel;
uniform vec3 emptyColour;

void main()
{
    ivec2 pixel = clamp(ivec2(window.xy + place * window.zw), ivec2(0), size - 1);
    uvec2 texel = texelFetch(texels, firstTexel + pixel.y * size.x + pixel.x).xy;
    colour = vec4(rangeOf(texel) < 0.0 ? emptyColour : colourOf(texel), 1.0);
}
