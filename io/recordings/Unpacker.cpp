#include "io/recordings/Unpacker.h"

#include "core/Error.h"
#include "core/Text.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <zstd.h>

namespace rangeloom {
namespace {

[[noreturn]] void failUnpacking(const char* codec, std::string_view cause)
{
    fail("its {} data is damaged ({})", codec, cause);
}

class Bzip2Unpacker : public Unpacker {
public:
    Bzip2Unpacker()
    {
        if (BZ2_bzDecompressInit(&m_stream, 0, 0) != BZ_OK)
            throw std::bad_alloc();
    }
    ~Bzip2Unpacker() override { BZ2_bzDecompressEnd(&m_stream); }

    size_t step(std::string_view& input, std::span<char> output) override
    {
        if (m_hasEnded)
            return 0;
        m_stream.next_in = const_cast<char*>(input.data());
        m_stream.avail_in = input.size();
        m_stream.next_out = output.data();
        m_stream.avail_out = output.size();
        const int status = BZ2_bzDecompress(&m_stream);
        if (status < 0)
            failUnpacking("bzip2", fmt::format("error {}", status));
        m_hasEnded = status == BZ_STREAM_END;
        input.remove_prefix(input.size() - m_stream.avail_in);
        return output.size() - m_stream.avail_out;
    }

private:
    bz_stream m_stream{};
    bool m_hasEnded = false;
};

class Lz4Unpacker : public Unpacker {
public:
    Lz4Unpacker()
    {
        if (LZ4F_isError(LZ4F_createDecompressionContext(&m_context, LZ4F_VERSION)))
            throw std::bad_alloc();
    }
    ~Lz4Unpacker() override { LZ4F_freeDecompressionContext(m_context); }

    size_t step(std::string_view& input, std::span<char> output) override
    {
        size_t used = input.size(), given = output.size();
        const size_t status = LZ4F_decompress(m_context, output.data(), &given, input.data(), &used, nullptr);
        if (LZ4F_isError(status))
            failUnpacking("LZ4", LZ4F_getErrorName(status));
        input.remove_prefix(used);
        return given;
    }

private:
    LZ4F_dctx* m_context = nullptr;
};

class ZstdUnpacker : public Unpacker {
public:
    ZstdUnpacker() : m_context(ZSTD_createDCtx())
    {
        if (!m_context)
            throw std::bad_alloc();
    }
    ~ZstdUnpacker() override { ZSTD_freeDCtx(m_context); }

    size_t step(std::string_view& input, std::span<char> output) override
    {
        ZSTD_inBuffer from{input.data(), input.size(), 0};
        ZSTD_outBuffer to{output.data(), output.size(), 0};
        if (const size_t status = ZSTD_decompressStream(m_context, &to, &from); ZSTD_isError(status))
            failUnpacking("Zstandard", ZSTD_getErrorName(status));
        input.remove_prefix(from.pos);
        return to.pos;
    }

private:
    ZSTD_DCtx* m_context;
};

} // namespace

Codec codecNamed(std::string_view name)
{
    static constexpr std::pair<std::string_view, Codec> codecs[] = {{"", Codec::None},
                                                                    {"none", Codec::None},
                                                                    {"bz2", Codec::Bzip2},
                                                                    {"lz4", Codec::Lz4},
                                                                    {"zstd", Codec::Zstd}};
    for (const auto& [own, codec] : codecs) {
        if (name == own)
            return codec;
    }
    fail("a chunk is compressed with {}, and Rangeloom reads bz2, lz4 and zstd", excerpt(name));
}

std::unique_ptr<Unpacker> Unpacker::make(Codec codec)
{
    if (codec == Codec::Bzip2)
        return std::make_unique<Bzip2Unpacker>();
    if (codec == Codec::Lz4)
        return std::make_unique<Lz4Unpacker>();
    return std::make_unique<ZstdUnpacker>();
}

} // namespace rangeloom
