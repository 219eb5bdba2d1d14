// Some of a cloud's points, as a bit for each. A value never changes, so copies are cheap, and two are equal
// only if one is a copy of the other or both are empty.
#pragma once

#include "core/PackedBits.h"
#include "core/Parallel.h"
#include "core/SharedArray.h"

namespace rangeloom {

class PointBits {
public:
    PointBits() = default;
    explicit PointBits(const SharedArray<std::uint32_t>& words);

    static std::int64_t wordsFor(std::int64_t points) { return (points + 31) / 32; }

    // Those of the first `points` that pass a test, which any thread may call.
    template <class Test>
    static PointBits where(std::int64_t points, const Test& test)
    {
        const SharedArray<std::uint32_t> words(wordsFor(points));
        parallelChunks(words.size(), wordsPerTask, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t word = begin; word < end; ++word) {
                std::uint32_t bits = 0;
                for (std::int64_t i = 32 * word; i < std::min(points, 32 * word + 32); ++i)
                    bits |= std::uint32_t(bool(test(i))) << (i & 31);
                words[word] = bits;
            }
        });
        return PointBits(words);
    }

    bool has(std::int64_t index) const
    {
        return index < 32 * m_words.size() && PackedBits{m_words.data()}[index];
    }
    std::int64_t count() const { return m_count; }
    bool empty() const { return m_count == 0; }
    const SharedArray<std::uint32_t>& words() const { return m_words; }
    SharedArray<std::int32_t> indices() const;

    // The bits of `points` consecutive points, of which every `stride` share one, starting with bit `first`.
    PointBits slice(std::int64_t first, std::int64_t points, std::int64_t stride = 1) const;

    // All the other points, of a set that is not empty. The bits that pad its last word are set too.
    PointBits inverted() const;

    // Both are of one cloud.
    PointBits operator|(const PointBits& other) const;
    PointBits without(const PointBits& other) const;

    bool operator==(const PointBits& other) const { return m_words.data() == other.m_words.data(); }

private:
    static constexpr std::int64_t wordsPerTask = 1 << 14;

    template <class Combine>
    PointBits combined(const PointBits& other, const Combine& combine) const;

    SharedArray<std::uint32_t> m_words; // none if it is empty
    std::int64_t m_count = 0;
};

} // namespace rangeloom
