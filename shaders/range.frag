// One range image. Enlarged, it is not smoothed. Shrunk, a pixel of the screen takes the mean colour of the
// points that it covers, so that a lone point stays, and empty columns make no moire.
uniform vec4 window; // the part that is shown: left, top, width and height, in pixels of the image
uniform vec2 cover;  // how many of those a pixel of the screen covers, across and down
uniform int firstTexel;
uniform vec3 emptyColour;

void main()
{
    vec2 centre = window.xy + place * window.zw;
    vec2 middle = mix(floor(centre) + 0.5, centre, greaterThan(cover, vec2(1.0)));
    vec2 reach = max(cover, 1.0) / 2.0;
    vec2 from = clamp(middle - reach, vec2(0.0), vec2(size - 1));
    vec2 to = clamp(middle + reach, vec2(1.0), vec2(size));
    vec4 sum = vec4(0.0);
    for (int y = int(from.y); float(y) < to.y; ++y) {
        for (int x = int(from.x); float(x) < to.x; ++x) {
            uvec2 texel = texelFetch(texels, firstTexel + y * size.x + x).xy;
            vec2 share = min(to, vec2(x + 1, y + 1)) - max(from, vec2(x, y));
            if (rangeOf(texel) >= 0.0)
                sum += vec4(colourOf(texel), 1.0) * share.x * share.y;
        }
    }
    colour = vec4(sum.a > 0.0 ? sum.rgb / sum.a : emptyColour, 1.0);
}
