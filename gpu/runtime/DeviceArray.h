// Uninitialised arrays in a backend's memory. They keep their storage for as long as it is large enough.
#pragma once

#include "core/SharedArray.h"
#include "gpu/runtime/Backend.h"

#include <span>
#include <utility>

namespace rangeloom {

template <class T>
class DeviceArray {
public:
    explicit DeviceArray(Backend& backend) : m_backend(&backend) {}
    DeviceArray(DeviceArray&&) noexcept = default;
    DeviceArray& operator=(DeviceArray&&) noexcept = default;
    ~DeviceArray() = default;

    T* data() const { return static_cast<T*>(m_storage.get()); }
    std::int64_t size() const { return m_size; }
    Backend& backend() const { return *m_backend; }

    // The contents are lost. If this throws, nothing has changed.
    T* resize(std::int64_t size)
    {
        if (size > m_capacity || !m_storage) {
            // Small arrays get room to grow, so that scans of slightly different sizes reuse it.
            const std::int64_t capacity = size + (size < (1 << 22) ? size / 8 : 0);
            m_storage = m_backend->allocate(bytes(capacity));
            m_capacity = capacity;
        }
        m_size = size;
        return data();
    }

    // Like resize(), but in the host's memory (Backend::allocateOnHost).
    T* resizeOnHost(std::int64_t size)
    {
        m_storage = m_backend->allocateOnHost(bytes(size));
        m_size = m_capacity = size;
        return data();
    }

    // Like resize(), but in the host's memory if a GPU has no room.
    T* resizeAnywhere(std::int64_t size)
    {
        return size <= m_capacity || m_backend->hasRoomFor(bytes(size)) ? resize(size) : resizeOnHost(size);
    }

    T* resizeFilled(std::int64_t size, int byte)
    {
        m_backend->fill(resize(size), byte, bytes(size));
        return data();
    }

    T* assign(std::span<const T> values)
    {
        m_backend->upload(resize(std::ssize(values)), values.data(), bytes(std::ssize(values)));
        return data();
    }

    // For something as large as a cloud. The CPU backend reads the buffer where it is.
    T* share(const SharedArray<T>& values)
    {
        if (m_backend->isCuda()) {
            m_backend->upload(resizeAnywhere(values.size()), values.data(), values.bytes());
            return data();
        }
        m_storage = values.storage();
        m_size = values.size();
        m_capacity = -1; // not ours to write to
        return data();
    }

    SharedArray<T> download() const
    {
        SharedArray<T> values(m_size);
        m_backend->download(values.data(), data(), bytes(m_size));
        return values;
    }

private:
    static std::int64_t bytes(std::int64_t size) { return size * std::int64_t(sizeof(T)); }

    Backend* m_backend;
    std::shared_ptr<void> m_storage;
    std::int64_t m_size = 0, m_capacity = 0;
};

} // namespace rangeloom
