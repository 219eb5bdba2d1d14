// The things that stand in a generated scene. Each is given the middle of its underside, in metres.
#pragma once

#include "sim/Street.h"

#include <vector>

namespace rangeloom {

// One solid, or several under a group.
using Prop = std::vector<Solid>;

class Random {
public:
    explicit Random(std::uint64_t seed) : m_seed(seed) {}
    float between(float low, float high) { return low + (high - low) * uniform(hashBits(m_seed, m_draws++)); }
    bool chance(float probability) { return between(0, 1) < probability; }

private:
    std::uint64_t m_seed, m_draws = 0;
};

namespace props {

Prop block(Vec3 base, Vec3 size, std::uint16_t label, float intensity);

Prop car(float x, float y, std::uint16_t label, Random& random);
Prop walker(float x, float y, Random& random);
Prop tree(float x, float y, Random& random);
Prop pole(float x, float y, Random& random);
Prop building(float x, float side, Random& random); // `side` is 1 for the left, -1 for the right

// These are thin enough to lie between two beams.
Prop carport(float x, float y, Random& random);
Prop bridge(float x, Random& random);
Prop barrier(float x, float y, Random& random); // its arm lies along y
Prop fence(float x, float y, Random& random);   // its rails lie along x
Prop wire(float x, Random& random);             // across the street
Prop table(float x, float y, Random& random);
Prop chair(float x, float y);
Prop shelves(float x, float y, Random& random);

} // namespace props
} // namespace rangeloom
