// The way in which SQLite gets at a bag's files. It can neither write nor lock, so reading leaves no -shm or
// -wal beside a bag, and works in a read-only folder and after a fork. A page that was cut is an error, where
// SQLite's own way would fill it with zeros.
#pragma once

namespace rangeloom {

// The name to give sqlite3_open_v2(). A database in WAL mode also needs "PRAGMA locking_mode = EXCLUSIVE".
const char* readOnlySqliteFiles();

} // namespace rangeloom
