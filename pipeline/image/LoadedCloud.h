// A cloud as a backend sees it, with what the host knows of it: a file's fields, or how it was generated. It
// is in the backend's memory, or else *streamed*: it stays in its file, and is read for each pass over its
// points.
#pragma once

#include "gpu/projection/DepthBuffer.h"
#include "io/clouds/StreamedCloud.h"
#include "sim/Scene.h"

namespace rangeloom {

class LoadedCloud {
public:
    explicit LoadedCloud(Backend& backend) : m_device(backend) {}

    // Each of these replaces the cloud.
    void load(const PointCloud& cloud);
    void load(const SceneSpec& scene, const Progress& progress);
    void load(const std::function<void(DeviceCloud&)>& fill);
    // A GPU that has room takes it piece by piece. Otherwise it is streamed, and each pass reports to
    // `progress`.
    void load(std::shared_ptr<const StreamedCloud> file, const Progress& progress);

    Backend& backend() const { return m_device.backend(); }
    bool isStreamed() const { return m_isStreamed; }
    std::int64_t size() const { return m_isStreamed ? m_file->size() : m_device.size(); }
    const glm::dvec3& origin() const { return m_isStreamed ? m_host.origin : m_device.origin(); }
    const std::optional<SceneSpec>& scene() const { return m_scene; }
    bool hasValidPoints() const;
    Box bounds() const; // of the valid points

    // Empty if the cloud is streamed.
    const BoundedCloud& device() const { return m_device; }
    BoundedCloud& device() { return m_device; }

    // What was uploaded. For a cloud that the host does not hold it has no points, but names the fields.
    const PointCloud& host() const { return m_host; }

    // All the points, in the backend's memory and in no particular order; in one piece unless they are
    // streamed.
    void forEachPiece(const PieceVisitor& visit) const;
    void project(DepthBuffer& depth, const Projection& projection) const;

    // The named points of a file with their fields; none for a cloud that was made in the backend's memory.
    PointCloud sample(const SharedArray<std::int32_t>& indices) const;
    // Of a cloud that was made in the backend's memory: the points at those places, with their intensity.
    PointCloud download(const SharedArray<std::int32_t>& places) const;
    // The point in each pixel of `depth`, whose resolved `indices` these are, with its fields.
    PointCloud winners(const DepthBuffer& depth, const SharedArray<std::int32_t>& indices) const;

    // Of a streamed cloud: the coordinates of the points within the view's range limits, in any order. Their
    // number is known beforehand.
    PointCloud pointsInRange(const Projection& view, std::int64_t expected) const;

    // What reading a StreamedCloud and uploading its pieces have taken so far.
    struct FileTimes {
        double readMs = 0, uploadMs = 0;
    };
    const FileTimes& fileTimes() const { return m_fileTimes; }

private:
    PointCloud download(const HeldPoints& points, const SharedArray<std::int32_t>& places) const;
    void readPieces(const std::function<void(const PointCloud&, std::int64_t)>& use) const;
    void timeUpload(const std::function<void()>& upload) const;

    BoundedCloud m_device;
    PointCloud m_host;
    std::optional<SceneSpec> m_scene;
    std::shared_ptr<const StreamedCloud> m_file;
    bool m_isStreamed = false;
    Progress m_progress;
    mutable FileTimes m_fileTimes;
};

} // namespace rangeloom
