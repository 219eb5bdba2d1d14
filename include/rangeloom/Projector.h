// Projects points where they already lie, again and again, with one sensor model.
//
// With a CUDA context, and both points and images in device memory, a call only queues kernels on the
// context's stream, and the memory must stay valid until the stream has run. Once a call of the same size has
// filled the same arrays, it allocates nothing, copies nothing to the host and does not wait. It can then be
// captured in a CUDA graph, which stays valid until the projector is destroyed or makes a larger call, or one
// on another map. A call that fills host memory, or returns a RangeImage, is complete when it returns.
//
// An object of these classes that has been moved from may only be assigned to or destroyed.
#pragma once

#include "rangeloom/RangeImage.h"

namespace rangeloom {

// A copy of a cloud in the context's memory, in a spatial index, so that a view reads only the points
// that it may see: 17 bytes a point, and 4 more with intensities. The CPU indexes only a map of millions.
// Where a GPU has no room, the points stay in the host's memory. Making one waits for the index, so the
// source may change afterwards.
class RANGELOOM_API Map {
public:
    Map(const Context& context, const PointsView& points, const Progress& progress = {});
    Map(const Context& context, const Cloud& cloud, const Progress& progress = {});
    Map(Map&&) noexcept;
    Map& operator=(Map&&) noexcept;
    ~Map();

    std::int64_t size() const;

private:
    friend class Projector;
    struct Data;
    std::unique_ptr<Data> m_data;
};

// With beam rows, the points of a Cloud that is one sweep, or of a view withRings(), go to the rows of their
// own rings, as in project(). Those of a map or any other view go to the row of their nearest beam.
class RANGELOOM_API Projector {
public:
    Projector(const Context& context, const SensorModel& sensor);
    Projector(Projector&&) noexcept;
    Projector& operator=(Projector&&) noexcept;
    ~Projector();

    const SensorModel& sensor() const;

    // One image, which owns its memory.
    RangeImage project(const PointsView& points, const Pose& pose = {});
    RangeImage project(const Map& map, const Pose& pose);
    RangeImage project(const Cloud& cloud, const std::optional<Pose>& pose = {});

    // One image, into the caller's memory.
    void project(const PointsView& points, const Pose& pose, const ImagesView& image);
    void project(const Map& map, const Pose& pose, const ImagesView& image);

    // An image of the map from each pose. This is quicker than a call for each.
    void project(const Map& map, ListView<Pose> poses, const ImagesView& images,
                 const Progress& progress = {});

    // An image of each scan, in a few launches. The scans may differ in length. Without poses, the sensor is
    // at the origin of each.
    void projectBatch(ListView<PointsView> scans, const ImagesView& images);
    void projectBatch(ListView<PointsView> scans, ListView<Pose> poses, const ImagesView& images);

private:
    struct Data;
    std::unique_ptr<Data> m_data;
};

// One image of points that come in pieces: a stream, or several sensors. It starts empty. A CUDA graph of its
// calls must begin with clear().
class RANGELOOM_API Accumulator {
public:
    Accumulator(const Context& context, const SensorModel& sensor);
    Accumulator(Accumulator&&) noexcept;
    Accumulator& operator=(Accumulator&&) noexcept;
    ~Accumulator();

    void clear();

    // `pose` is where the image's sensor stands in the frame of these points. Their indices follow on from
    // those of the points added before.
    void accumulate(const PointsView& points, const Pose& pose = {});

    // The image so far. The points are not kept, so it can fill only the range, the index and the counts.
    void resolve(const ImagesView& image);

private:
    struct Data;
    std::unique_ptr<Data> m_data;
};

} // namespace rangeloom
