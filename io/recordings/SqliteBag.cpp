// rosbag2's SQLite database. Of its tables, only the columns that every release has are read.
#include "core/Limits.h"
#include "core/Text.h"
#include "io/recordings/Part.h"
#include "io/recordings/SqliteFiles.h"

#include <sqlite3.h>

#include <thread>

namespace rangeloom {
namespace {

// For one thread at a time.
class Database {
public:
    explicit Database(const Path& path)
    {
        sqlite3* handle = nullptr;
        const int status =
            sqlite3_open_v2(path.c_str(), &handle, SQLITE_OPEN_READONLY, readOnlySqliteFiles());
        m_handle.reset(handle);
        check(status);
        // The file is not trusted to run anything.
        for (const int feature :
             {SQLITE_DBCONFIG_ENABLE_VIEW, SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_TRUSTED_SCHEMA})
            sqlite3_db_config(handle, feature, 0, nullptr);
        // The second lets a file be read that is shorter than its header says.
        for (const int feature : {SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, SQLITE_DBCONFIG_WRITABLE_SCHEMA})
            sqlite3_db_config(handle, feature, 1, nullptr);
        check(sqlite3_exec(handle, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON", nullptr,
                           nullptr, nullptr));
    }

    // False if the rows end in damage.
    bool forEachRow(const char* query, const std::function<void(sqlite3_stmt*)>& take) const
    {
        sqlite3_stmt* prepared = nullptr;
        check(sqlite3_prepare_v2(m_handle.get(), query, -1, &prepared, nullptr));
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> rows(prepared, sqlite3_finalize);
        int status = SQLITE_OK;
        while ((status = sqlite3_step(prepared)) == SQLITE_ROW)
            take(prepared);
        return status == SQLITE_DONE;
    }

    Bytes message(std::int64_t row, std::int64_t mostBytes) const
    {
        sqlite3_blob* opened = nullptr;
        check(sqlite3_blob_open(m_handle.get(), "main", "messages", "data", row, 0, &opened));
        const std::unique_ptr<sqlite3_blob, int (*)(sqlite3_blob*)> blob(opened, sqlite3_blob_close);
        const std::int64_t bytes = std::min<std::int64_t>(sqlite3_blob_bytes(opened), mostBytes);
        checkChunkSize("a message", bytes);
        // Its last byte shows that it is all there, before any room is made for it.
        if (char last = 0; bytes > limits::smallBytes)
            check(sqlite3_blob_read(opened, &last, 1, int(bytes - 1)));
        const std::shared_ptr<char[]> data = scratchBytes(bytes);
        check(sqlite3_blob_read(opened, data.get(), int(bytes), 0));
        return {{data.get(), size_t(bytes)}, data};
    }

private:
    void check(int status) const
    {
        if (status != SQLITE_OK)
            fail("it is no ROS 2 bag, or is damaged (SQLite: {})", printable(sqlite3_errmsg(m_handle.get())));
    }

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle{nullptr, sqlite3_close};
};

// Its header counts more pages than it has. That count is not kept up in a write-ahead log.
bool isShorterThanItSays(const InputFile& file)
{
    const std::string header = file.text(16, 16);
    ByteCursor cursor(header, "its header", std::endian::big);
    const std::int64_t pageBytes = cursor.number<std::uint16_t>();
    cursor.take(10);
    return (pageBytes == 1 ? 65536 : pageBytes) * cursor.number<std::uint32_t>() > file.size();
}

class SqliteBag : public Part {
public:
    SqliteBag(const Path& path, const Progress& progress) : m_path(path)
    {
        format = "ROS 2 bag, SQLite";
        const InputFile file(path);
        isCut = isShorterThanItSays(file);
        const Database database(path);
        const bool hasTopics = database.forEachRow(
            "SELECT id, name, type, serialization_format FROM topics", [&](sqlite3_stmt* row) {
                const auto text = [&](int column) {
                    const auto* start = reinterpret_cast<const char*>(sqlite3_column_text(row, column));
                    return std::string_view(start ? start : "");
                };
                addChannel(sqlite3_column_int64(row, 0), text(1), text(2), text(3));
            });
        std::optional<std::int64_t> lastRow;
        const bool hasMessages = database.forEachRow(
            "SELECT rowid, topic_id, timestamp FROM messages NOT INDEXED", [&](sqlite3_stmt* row) {
                progress.check();
                const std::int64_t id = sqlite3_column_int64(row, 0);
                if (lastRow && id <= *lastRow) // pages that point to each other could give rows without end
                    fail("it is damaged: its messages are out of order");
                lastRow = id;
                if (const auto channel = channels.find(sqlite3_column_int64(row, 1));
                    channel != channels.end())
                    addMessage(channel->second, sqlite3_column_int64(row, 2), id, 0);
            });
        if (!hasMessages && !isCut) {
            database.forEachRow("SELECT max(rowid) FROM messages", [&](sqlite3_stmt* row) {
                fail("it is damaged after message {} of {}; the command .recover of sqlite3 saves the rest",
                     lastRow.value_or(0), sqlite3_column_int64(row, 0));
            });
        }
        // A recorder that was killed may not have written the last pages that its tables point to.
        isCut |= !hasTopics || !hasMessages;
        for (auto& [id, channel] : channels) {
            while (isCut && !channel.messages.empty() && !isWhole(database, channel.messages.back())) {
                channel.messages.pop_back();
                --channel.count;
            }
        }
    }

    Bytes read(const Message& message, std::int64_t mostBytes, OpenBlocks& open) const override
    {
        const auto thread = std::int64_t(std::hash<std::thread::id>()(std::this_thread::get_id()));
        return open.find<Database>(this, thread, 0, [&] { return std::make_shared<Database>(m_path); })
            ->message(message.block, mostBytes);
    }

private:
    static bool isWhole(const Database& database, const Message& message)
    try {
        database.message(message.block, wholeMessage);
        return true;
    } catch (const DataError&) {
        return false;
    }

    Path m_path;
};

} // namespace

std::unique_ptr<Part> openSqliteBag(const Path& path, const Progress& progress)
{
    return std::make_unique<SqliteBag>(path, progress);
}

} // namespace rangeloom
