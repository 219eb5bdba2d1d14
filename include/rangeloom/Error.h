// What the library throws. A message is one line that names the cause. Where it suggests an option, it
// uses the option's C++ name, such as ReadOptions::binFloats.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#define RANGELOOM_API __attribute__((visibility("default")))

namespace rangeloom {

using Path = std::filesystem::path;

class RANGELOOM_API Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The arguments contradict each other, or are past their limits.
class RANGELOOM_API UsageError : public Error {
public:
    using Error::Error;
};

// The data cannot be used: a matrix that is no rotation, or a cloud without the channel that was asked for.
class RANGELOOM_API DataError : public Error {
public:
    using Error::Error;
};

// One file cannot be read, used or written. The message starts with its path.
class RANGELOOM_API FileError : public DataError {
public:
    FileError(const Path& path, const std::string& cause)
        : DataError(path.string() + ": " + cause), m_path(path)
    {
    }

    const Path& path() const { return m_path; }

private:
    Path m_path;
};

// CUDA cannot be used here, or has failed.
class RANGELOOM_API DeviceError : public Error {
public:
    using Error::Error;
};

// The host or the GPU has too little memory for a cloud or an image. A small allocation that fails throws
// std::bad_alloc, as anywhere.
class RANGELOOM_API OutOfMemory : public Error {
public:
    using Error::Error;
};

// Progress::cancelled was set.
class RANGELOOM_API Cancelled : public Error {
public:
    Cancelled() : Error("cancelled") {}
};

} // namespace rangeloom
