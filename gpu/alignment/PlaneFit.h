// The least-squares plane through some points. Double precision, since they may span metres one way and
// centimetres the other. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"

namespace rangeloom {

class PlaneFit {
public:
    RL_HOST_DEVICE void add(Vec3 offset)
    {
        const double p[3] = {offset.x, offset.y, offset.z};
        m_count += 1;
        RL_UNROLL
        for (int i = 0; i < 3; ++i) {
            m_sums[i] += p[i];
            m_squares[i] += p[i] * p[i];
            m_products[i] += p[(i + 1) % 3] * p[(i + 2) % 3];
        }
    }

    struct Plane {
        Vec3 normal;
        float thicknessM, breadthM; // standard deviations: across the plane, and along its narrower side
    };

    // The normal is the greatest eigenvector of the covariance's adjugate, which a few products find.
    RL_HOST_DEVICE Plane solve() const
    {
        const double share = 1 / m_count;
        double diagonal[3], beside[3]; // of the covariance; beside[i] is the entry that lacks the index i
        RL_UNROLL
        for (int i = 0; i < 3; ++i) {
            diagonal[i] = (m_squares[i] - m_sums[i] * m_sums[i] * share) * share;
            beside[i] = (m_products[i] - m_sums[(i + 1) % 3] * m_sums[(i + 2) % 3] * share) * share;
        }
        double minors[3], crossed[3]; // of the adjugate, likewise
        RL_UNROLL
        for (int i = 0; i < 3; ++i) {
            const int j = (i + 1) % 3, k = (i + 2) % 3;
            minors[i] = diagonal[j] * diagonal[k] - beside[i] * beside[i];
            crossed[i] = beside[j] * beside[k] - beside[i] * diagonal[i];
        }
        const int start = minors[0] > greater(minors[1], minors[2]) ? 0 : minors[1] > minors[2] ? 1 : 2;
        double n[3] = {double(start == 0), double(start == 1), double(start == 2)};
        for (int round = 0; round < 3; ++round)
            multiply(minors, crossed, n);
        const double inverseLength = 1 / sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        double spread[3] = {n[0] *= inverseLength, n[1] *= inverseLength, n[2] *= inverseLength};
        multiply(diagonal, beside, spread);
        const double across = n[0] * spread[0] + n[1] * spread[1] + n[2] * spread[2];
        const double along = (minors[0] + minors[1] + minors[2]) / (diagonal[0] + diagonal[1] + diagonal[2]);
        return {
            {float(n[0]), float(n[1]), float(n[2])}, sqrtf(float(greater(0.0, across))), sqrtf(float(along))};
    }

    RL_HOST_DEVICE int count() const { return int(m_count); }

private:
    // By a symmetric matrix, in place.
    static RL_HOST_DEVICE void multiply(const double* diagonal, const double* beside, double* v)
    {
        const double x = v[0], y = v[1], z = v[2];
        v[0] = diagonal[0] * x + beside[2] * y + beside[1] * z;
        v[1] = beside[2] * x + diagonal[1] * y + beside[0] * z;
        v[2] = beside[1] * x + beside[0] * y + diagonal[2] * z;
    }

    double m_count = 0, m_sums[3] = {}, m_squares[3] = {}, m_products[3] = {};
};

} // namespace rangeloom
