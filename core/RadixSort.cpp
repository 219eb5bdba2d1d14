// The pairs are dealt into bins by their highest bits, in one pass over memory. Each bin is then sorted by
// the other bits, from the lowest up, while it is in a core's cache.
#include "core/RadixSort.h"

#include "core/Parallel.h"
#include "core/SharedArray.h"

#include <array>
#include <numeric>
#include <utility>

namespace rangeloom {
namespace {

constexpr int digitBits = 11, digits = 1 << digitBits, binShift = 2 * digitBits, bins = 1 << (32 - binShift);

struct KeyValue {
    std::uint32_t key, value;
};

void sortBin(const KeyValue* bin, std::int64_t count, std::uint32_t* keys, std::uint32_t* values)
{
    std::array<std::uint32_t, digits> low{}, high{};
    for (std::int64_t i = 0; i < count; ++i) {
        ++low[bin[i].key % digits];
        ++high[(bin[i].key >> digitBits) % digits];
    }
    std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
    std::exclusive_scan(high.begin(), high.end(), high.begin(), 0U);
    const SharedArray<KeyValue> byLow(count);
    for (std::int64_t i = 0; i < count; ++i)
        byLow[low[bin[i].key % digits]++] = bin[i];
    for (const KeyValue& pair : byLow) {
        const std::uint32_t place = high[(pair.key >> digitBits) % digits]++;
        keys[place] = pair.key;
        values[place] = pair.value;
    }
}

} // namespace

void radixSortByKey(std::uint32_t* keys, std::uint32_t* values, std::int64_t count)
{
    const std::int64_t chunk = std::max<std::int64_t>(1 << 16, count / (std::int64_t(8) * threadCount()) + 1);
    std::vector<std::array<std::int64_t, bins>> places((count + chunk - 1) /
                                                       chunk); // for each chunk's next pair
    parallelChunks(count, chunk, [&](std::int64_t begin, std::int64_t end) {
        auto& own = places[begin / chunk];
        for (std::int64_t i = begin; i < end; ++i)
            ++own[keys[i] >> binShift];
    });
    std::array<std::int64_t, bins + 1> starts{};
    for (int bin = 0; bin < bins; ++bin) {
        starts[bin + 1] = starts[bin];
        for (auto& own : places)
            starts[bin + 1] += std::exchange(own[bin], starts[bin + 1]);
    }
    const SharedArray<KeyValue> binned(count);
    parallelChunks(count, chunk, [&](std::int64_t begin, std::int64_t end) {
        auto& own = places[begin / chunk];
        for (std::int64_t i = begin; i < end; ++i)
            binned[own[keys[i] >> binShift]++] = {keys[i], values[i]};
    });
    parallelEach(bins, [&](std::int64_t bin) {
        if (const std::int64_t first = starts[bin]; first < starts[bin + 1])
            sortBin(binned.data() + first, starts[bin + 1] - first, keys + first, values + first);
    });
}

} // namespace rangeloom
