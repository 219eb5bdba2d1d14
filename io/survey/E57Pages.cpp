#include "io/survey/E57Pages.h"

#include "core/Parallel.h"

namespace rangeloom {
namespace {

// Table k has the remainder of each byte that is followed by k zeros, so that eight can be taken at a time.
constexpr auto remainders = [] {
    constexpr std::uint32_t castagnoli = 0x82F63B78;
    std::array<std::array<std::uint32_t, 256>, 8> tables{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t remainder = byte;
        for (auto& table : tables) {
            for (int bit = 0; bit < 8; ++bit)
                remainder = remainder >> 1 ^ (remainder & 1 ? castagnoli : 0);
            table[byte] = remainder;
        }
    }
    return tables;
}();

} // namespace

std::uint32_t e57Checksum(std::string_view data)
{
    std::uint32_t sum = ~0U;
    for (; data.size() >= 8; data.remove_prefix(8)) {
        const std::uint64_t word = loadUnaligned<std::uint64_t>(data.data()) ^ std::exchange(sum, 0);
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i)
            sum ^= remainders[7 - i][word >> 8 * i & 0xFF];
    }
    for (const char byte : data)
        sum = sum >> 8 ^ remainders[0][(sum ^ std::uint8_t(byte)) & 0xFF];
    return ~sum;
}

Bytes readLogical(const InputFile& file, std::int64_t offset, std::int64_t bytes)
{
    constexpr std::int64_t pagesPerRead = 128;
    const std::int64_t first = offset / e57PageDataBytes,
                       end = (offset + bytes + e57PageDataBytes - 1) / e57PageDataBytes;
    if (end > file.size() / e57PageBytes)
        fail("it is cut short: it has {} bytes, where {} are needed", file.size(), end * e57PageBytes);
    const SharedArray<char> data((end - first) * e57PageDataBytes);
    parallelChunks(end - first, pagesPerRead, [&](std::int64_t from, std::int64_t to) {
        const Bytes pages = readBytes(file, (first + from) * e57PageBytes, (to - from) * e57PageBytes);
        ByteCursor cursor(pages.view, "a page", std::endian::big);
        for (std::int64_t page = from; page < to; ++page) {
            const std::string_view own = cursor.take(e57PageDataBytes);
            if (cursor.number<std::uint32_t>() != e57Checksum(own))
                fail("it is damaged: the checksum of its page at byte {} is wrong",
                     (first + page) * e57PageBytes);
            std::ranges::copy(own, &data[page * e57PageDataBytes]);
        }
    });
    return Bytes{{data.data(), size_t(data.size())}, data.storage()}.part(offset % e57PageDataBytes, bytes);
}

} // namespace rangeloom
