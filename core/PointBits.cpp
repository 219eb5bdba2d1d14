#include "core/PointBits.h"

#include "core/Simd.h"

#include <atomic>
#include <bit>

namespace rangeloom {

PointBits::PointBits(const SharedArray<std::uint32_t>& words)
{
    std::atomic<std::int64_t> count = 0;
    parallelChunks(words.size(), wordsPerTask, [&](std::int64_t begin, std::int64_t end) {
        vectorised([&] {
            std::int64_t own = 0;
            for (std::int64_t i = begin; i < end; ++i)
                own += std::popcount(words[i]);
            count += own;
        });
    });
    m_count = count;
    if (m_count > 0)
        m_words = words;
}

SharedArray<std::int32_t> PointBits::indices() const
{
    SharedArray<std::int32_t> indices(m_count);
    std::int64_t found = 0;
    for (std::int64_t word = 0; word < m_words.size(); ++word) {
        for (std::uint32_t bits = m_words[word]; bits != 0; bits &= bits - 1)
            indices[found++] = std::int32_t(32 * word + std::countr_zero(bits));
    }
    return indices;
}

PointBits PointBits::slice(std::int64_t first, std::int64_t points, std::int64_t stride) const
{
    return empty() ? *this : where(points, [&](std::int64_t i) { return has(first + i / stride); });
}

PointBits PointBits::inverted() const
{
    const SharedArray<std::uint32_t> words(m_words.size());
    std::ranges::transform(m_words, words.begin(), std::bit_not());
    return PointBits(words);
}

template <class Combine>
PointBits PointBits::combined(const PointBits& other, const Combine& combine) const
{
    const SharedArray<std::uint32_t> words(m_words.size());
    parallelChunks(words.size(), wordsPerTask, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            words[i] = combine(m_words[i], other.m_words[i]);
    });
    PointBits result(words);
    return result.count() == count() ? *this : result; // each combination only adds, or only takes away
}

PointBits PointBits::operator|(const PointBits& other) const
{
    if (empty() || other.empty())
        return empty() ? other : *this;
    return combined(other, [](std::uint32_t a, std::uint32_t b) { return a | b; });
}

PointBits PointBits::without(const PointBits& other) const
{
    if (empty() || other.empty())
        return *this;
    return combined(other, [](std::uint32_t a, std::uint32_t b) { return a & ~b; });
}

} // namespace rangeloom
