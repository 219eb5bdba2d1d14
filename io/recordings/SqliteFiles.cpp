#include "io/recordings/SqliteFiles.h"

#include "io/files/Folder.h"
#include "io/files/InputFile.h"

#include <sqlite3.h>

#include <climits>
#include <cstring>

namespace rangeloom {
namespace {

struct SqliteFile {
    sqlite3_file base;
    InputFile* file; // null for a write-ahead log that is not there, which is as good as an empty one
    bool isLog;

    static SqliteFile& of(sqlite3_file* base) { return *reinterpret_cast<SqliteFile*>(base); }
    std::int64_t size() const { return file ? file->size() : 0; }
};

int readSqliteFile(sqlite3_file* base, void* to, int bytes, sqlite3_int64 offset)
try {
    const SqliteFile& own = SqliteFile::of(base);
    if (offset + bytes > own.size()) {
        std::memset(to, 0, bytes);
        return own.isLog || offset == 0 ? SQLITE_IOERR_SHORT_READ : SQLITE_CORRUPT;
    }
    own.file->read(offset, to, bytes);
    return SQLITE_OK;
} catch (const std::exception&) {
    return SQLITE_IOERR_READ;
}

const sqlite3_io_methods fileMethods{
    .iVersion = 1,
    .xClose = [](sqlite3_file* base) { return delete SqliteFile::of(base).file, SQLITE_OK; },
    .xRead = readSqliteFile,
    .xWrite = [](sqlite3_file*, const void*, int, sqlite3_int64) { return SQLITE_READONLY; },
    .xTruncate = [](sqlite3_file*, sqlite3_int64) { return SQLITE_READONLY; },
    .xSync = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xFileSize = [](sqlite3_file* base,
                    sqlite3_int64* size) { return *size = SqliteFile::of(base).size(), SQLITE_OK; },
    .xLock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xUnlock = [](sqlite3_file*, int) { return SQLITE_OK; },
    .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = 0, SQLITE_OK; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; }};

int openSqliteFile(sqlite3_vfs*, const char* name, sqlite3_file* base, int flags, int* givenFlags)
try {
    base->pMethods = nullptr;
    if (!name || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return SQLITE_CANTOPEN;
    const bool isLog = flags & SQLITE_OPEN_WAL;
    SqliteFile::of(base) = {{&fileMethods}, isLog && !isFile(name) ? nullptr : new InputFile(name), isLog};
    if (givenFlags)
        *givenFlags = SQLITE_OPEN_READONLY;
    return SQLITE_OK;
} catch (const std::exception&) {
    return SQLITE_CANTOPEN;
}

} // namespace

const char* readOnlySqliteFiles()
{
    static sqlite3_vfs files = [] {
        sqlite3_vfs own = *sqlite3_vfs_find(nullptr); // for its clock and its random numbers
        own.zName = "rangeloom";
        own.szOsFile = sizeof(SqliteFile);
        own.mxPathname = PATH_MAX;
        own.xOpen = openSqliteFile;
        own.xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; };
        // Rolling a journal back would take writing, so none is found.
        own.xAccess = [](sqlite3_vfs*, const char* name, int, int* exists) {
            return *exists = std::string_view(name).ends_with("-wal") && isFile(name), SQLITE_OK;
        };
        own.xFullPathname = [](sqlite3_vfs*, const char* name, int room, char* whole) {
            return sqlite3_snprintf(room, whole, "%s", name), SQLITE_OK;
        };
        return own;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&files, 0);
    return files.zName;
}

} // namespace rangeloom
