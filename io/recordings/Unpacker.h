// One interface to the decompressors of bzip2, LZ4 and Zstandard. It works in steps, so that nothing is
// unpacked before it is needed, or beyond a limit.
#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace rangeloom {

enum class Codec { None, Bzip2, Lz4, Zstd };

constexpr std::string_view zstdSignature = "\x28\xB5\x2F\xFD";

// By the name that a bag or an MCAP gives it. Throws DataError for any other.
Codec codecNamed(std::string_view name);

class Unpacker {
public:
    static std::unique_ptr<Unpacker> make(Codec codec);

    Unpacker() = default;
    Unpacker(const Unpacker&) = delete;
    Unpacker& operator=(const Unpacker&) = delete;
    virtual ~Unpacker() = default;

    // Takes what it uses off `input`, and returns how much it put in `output`. Throws DataError.
    virtual size_t step(std::string_view& input, std::span<char> output) = 0;
};

} // namespace rangeloom
