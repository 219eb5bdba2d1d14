#include "io/images/Zip.h"

#include <zip.h>

namespace rangeloom {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

// Has libzip write into an OutputFile. Given a path, it would make a temporary file of its own, which no
// later run would know to be a leftover.
struct ZipSink {
    OutputFile& file;
    std::int64_t position = 0, size = 0;
    std::exception_ptr failure = {};

    static zip_int64_t serve(void* self, void* data, zip_uint64_t bytes, zip_source_cmd_t command)
    {
        auto& sink = *static_cast<ZipSink*>(self);
        try {
            return sink.answer(data, bytes, command);
        } catch (...) { // nothing may be thrown through libzip
            sink.failure = std::current_exception();
            return -1;
        }
    }

    zip_int64_t answer(void* data, zip_uint64_t bytes, zip_source_cmd_t command)
    {
        switch (command) {
        case ZIP_SOURCE_SUPPORTS:
            return ZIP_SOURCE_SUPPORTS_WRITABLE;
        case ZIP_SOURCE_WRITE:
            file.write(data, std::int64_t(bytes));
            size = std::max(size, position += std::int64_t(bytes));
            return zip_int64_t(bytes);
        case ZIP_SOURCE_SEEK_WRITE:
            file.seek(position = zip_source_seek_compute_offset(position, size, data, bytes, nullptr));
            return 0;
        case ZIP_SOURCE_TELL_WRITE:
            return position;
        case ZIP_SOURCE_STAT: // as an archive to read, it is empty
            static_cast<zip_stat_t*>(data)->size = 0;
            static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
            return sizeof(zip_stat_t);
        case ZIP_SOURCE_ERROR:
            std::fill_n(static_cast<int*>(data), 2, ZIP_ER_WRITE);
            return 2 * sizeof(int);
        default:
            return 0;
        }
    }
};

Archive openArchive(const Path& path)
{
    int code = 0;
    Archive archive(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        throw DataError(cause);
    }
    return archive;
}

void addMember(zip_t* archive, const ZipMember& member)
{
    const auto fragment = [](std::string_view bytes) {
        return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())),
                                     bytes.size()};
    };
    const std::array fragments{fragment(member.head), fragment(member.data)};
    zip_source_t* source =
        zip_source_buffer_fragment(archive, fragments.data(), member.data.empty() ? 1 : 2, 0);
    const zip_int64_t index =
        source ? zip_file_add(archive, member.name.c_str(), source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    constexpr zip_uint16_t firstDay = 1 << 5 | 1; // 1 January 1980
    if (index < 0 || zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(archive, index, 0, firstDay, 0) != 0)
        fail("cannot write: {}", zip_strerror(archive));
}

} // namespace

void writeZip(OutputFile& file, const std::vector<ZipMember>& members)
{
    ZipSink sink{file};
    zip_source_t* source = zip_source_function_create(ZipSink::serve, &sink, nullptr);
    Archive archive(source ? zip_open_from_source(source, ZIP_CREATE | ZIP_TRUNCATE, nullptr) : nullptr,
                    zip_discard);
    if (!archive) {
        zip_source_free(source);
        fail("cannot write: libzip did not start an archive");
    }
    for (const ZipMember& member : members)
        addMember(archive.get(), member);
    if (zip_close(archive.get()) != 0) {
        if (sink.failure)
            std::rethrow_exception(sink.failure);
        fail("cannot write: {}", zip_strerror(archive.get()));
    }
    std::ignore = archive.release(); // closing freed it
}

void forEachZipMember(
    const InputFile& file,
    const std::function<void(const std::string& name, std::int64_t bytes, const ByteReader&)>& visit)
{
    const Archive archive = openArchive(file.path());
    const zip_int64_t members = zip_get_num_entries(archive.get(), 0);
    if (members > 2 * zip_int64_t(limits::fields))
        fail("it is past the limit of {} fields", limits::fields);
    std::int64_t unpacked = 0;
    for (zip_int64_t i = 0; i < members; ++i) {
        zip_stat_t status;
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(archive.get(), i, 0),
                                                                        zip_fclose);
        if (!member || zip_stat_index(archive.get(), i, 0, &status) != 0)
            throw DataError(zip_strerror(archive.get()));
        auto left = std::int64_t(status.size);
        checkUnpackedSize(left, file.size());
        checkUnpackedSize(unpacked += left, file.size());
        visit(status.name, left, [&](void* to, std::int64_t bytes) {
            char extra = 0; // trying to read past the end makes libzip verify the checksum
            if (zip_fread(member.get(), to, bytes) != bytes ||
                ((left -= bytes) == 0 && zip_fread(member.get(), &extra, 1) != 0))
                fail("its member {} is damaged", excerpt(status.name));
        });
    }
}

} // namespace rangeloom
