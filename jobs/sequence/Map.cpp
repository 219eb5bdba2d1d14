#include "jobs/sequence/Map.h"

#include "core/Colours.h"
#include "gpu/VoxelFilter.h"
#include "io/CloudFile.h"

#include <cstring>
#include <list>

namespace rl {

void FieldUnion::add(const std::vector<Field>& fields)
{
    for (const Field& field : fields) {
        const auto known = std::find_if(m_shapes.begin(), m_shapes.end(),
                                        [&](const Field& f) { return f.name == field.name; });
        if (known == m_shapes.end())
            m_shapes.push_back({field.name, field.type, field.count});
        else if (known->count != field.count)
            fail("the field {} has {} values a point in one scan and {} in another", excerpt(field.name),
                 known->count, field.count);
        else if (known->type != field.type && !(isPackedColour(*known) && isPackedColour(field)))
            known->type = Scalar::of<double>();
    }
    if (m_shapes.size() > limits::fields)
        fail("the scans together are past the limit of {} fields", limits::fields);
}

PointCloud FieldUnion::conform(PointCloud cloud) const
{
    std::vector<Field> fields;
    for (const Field& shape : m_shapes) {
        const auto own = std::find_if(cloud.fields.begin(), cloud.fields.end(), [&](const Field& f) {
            return f.name == shape.name && f.count == shape.count;
        });
        if (own == cloud.fields.end())
            fields.emplace_back(shape.withRows(cloud.size)).clear(0, cloud.size);
        else // a packed colour is bits, whichever type its file called it
            fields.push_back(isPackedColour(shape) && isPackedColour(*own)
                                 ? Field{shape.name, shape.type, 1, own->rows, own->storage}
                                 : own->converted(shape.type));
    }
    cloud.fields = std::move(fields);
    return cloud;
}

std::int64_t Partition::count(std::uint8_t part) const
{
    std::int64_t total = 0;
    for (const Buffer<std::uint8_t>& scan : parts)
        total += std::count(scan.begin(), scan.end(), part);
    return total;
}

void writePartition(const Sequence& sequence, const Partition& partition, const std::vector<Path>& paths,
                    const Progress& progress)
{
    // PCL's usual point types need float32, which holds a coordinate to half a millimetre up to here.
    constexpr double floatReachM = 8000;
    const bool wide = std::any_of(sequence.poses.begin(), sequence.poses.end(),
                                  [](const Pose& pose) { return glm::length(pose.position) > floatReachM; });
    const PointCloud shape = partition.fields.conform(PointCloud::withSize(0));
    std::list<CloudWriter> writers;
    for (size_t part = 0; part < paths.size(); ++part)
        writers.emplace_back(paths[part], shape.toTable(wide), partition.count(std::uint8_t(part)));
    const auto split = [&](std::int64_t i) {
        const PointCloud scan = partition.fields.conform(
            sequence.inWorld(i, wide ? glm::round(sequence.poses[i].position) : glm::dvec3(0.0)));
        const Buffer<std::uint8_t>& parts = partition.parts[i];
        if (scan.size != parts.size())
            fail("the scan {} changed while the map was being made", sequence.scanNames[i]);
        std::vector<Table> pieces;
        for (size_t part = 0; part < paths.size(); ++part)
            pieces.push_back(
                scan.gathered(indicesWhere(scan.size, [&](std::int64_t k) { return parts[k] == part; }))
                    .toTable(wide));
        return pieces;
    };
    forEachPrepared(sequence.size(), split, [&](std::int64_t i, const std::vector<Table>& pieces) {
        progress.step("Writing the map", double(i), double(sequence.size()));
        auto piece = pieces.begin();
        for (CloudWriter& writer : writers)
            writer.append(*piece++);
    });
    for (CloudWriter& writer : writers)
        writer.commit();
}

MergeSummary mergeSequence(const Sequence& sequence, const Path& output, double voxelM, Backend& backend,
                           const Progress& progress)
{
    sequence.requirePoses();
    sequence.checkOutput(output);
    OutputFile::checkWritable(output);
    MergeSummary summary;
    Partition partition;
    VoxelFilter filter(backend, voxelM, sequence.poses[0].position);
    forEachPrepared(sequence.size(), sequence.read, [&](std::int64_t i, const PointCloud& scan) {
        progress.step(voxelM > 0 ? "Thinning" : "Reading scans", double(i), double(sequence.size()));
        const Buffer<std::uint8_t> keep = voxelM > 0 ? filter.firstInVoxel(scan, sequence.toWorld(i, scan))
                                                     : Buffer<std::uint8_t>(scan.size, 1);
        for (std::int64_t k = 0; k < scan.size; ++k) {
            summary.invalid += !scan.isValid(k);
            keep[k] = keep[k] && scan.isValid(k) ? 0 : Partition::nowhere;
        }
        summary.points += scan.size;
        partition.parts.push_back(keep);
        partition.fields.add(scan.fields);
    });
    summary.written = partition.count(0);
    summary.notes = CloudWriter::losses(output, partition.fields.conform({}).fields);
    writePartition(sequence, partition, {output}, progress);
    return summary;
}

std::pair<std::int64_t, std::int64_t> Map::sourceOf(std::int64_t index) const
{
    const std::int64_t scan = std::upper_bound(starts.begin(), starts.end(), index) - starts.begin() - 1;
    return {scan, (index - starts[scan]) * stride};
}

Map buildMap(const Sequence& sequence, bool withFields, std::int64_t mostPoints, const Progress& progress)
{
    sequence.requirePoses();
    Map map;
    map.stride = sequence.read(sequence.size() / 2).size * sequence.size() / mostPoints + 1;
    std::vector<PointCloud> scans;
    FieldUnion fields;
    std::int64_t total = 0;
    const auto read = [&](std::int64_t i) {
        PointCloud scan = sequence.inWorld(i);
        scan.fields.resize(withFields ? scan.fields.size() : 0);
        return map.stride == 1 ? scan : scan.gathered(indicesWhere(scan.size, [&](std::int64_t k) {
            return k % map.stride == 0;
        }));
    };
    forEachPrepared(sequence.size(), read, [&](std::int64_t i, const PointCloud& scan) {
        progress.step("Building the map", double(i), double(sequence.size()));
        map.starts.push_back(std::exchange(total, total + scan.size));
        if (total > limits::points)
            fail("the map is past the limit of {} points; take a part with --frames",
                 countText(limits::points));
        if (i % 16 == 0)
            requireHostMemory(16 * total); // for the joined copy
        fields.add(scan.fields);
        scans.push_back(scan);
    });
    map.cloud = PointCloud::withSize(total);
    map.cloud.origin = sequence.origin();
    for (const Field& shape : fields.conform({}).fields)
        map.cloud.fields.push_back(shape.withRows(total));
    parallelEach(sequence.size(), [&](std::int64_t i) {
        const PointCloud scan = fields.conform(std::move(scans[i]));
        for (int axis = 0; axis < 3; ++axis)
            std::copy_n(scan.axes[axis].data(), scan.size, map.cloud.axes[axis].data() + map.starts[i]);
        for (size_t f = 0; f < scan.fields.size(); ++f)
            std::copy_n(scan.fields[f].data(), scan.fields[f].bytes(),
                        map.cloud.fields[f].data() + map.starts[i] * scan.fields[f].rowBytes());
    });
    return map;
}

} // namespace rl
