#include "pipeline/map/Partition.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"

#include <list>

namespace rangeloom {

namespace {

bool isLas(const Path& output)
{
    return extensionOf(output) == ".las";
}

bool fitsFloats(const std::vector<glm::dvec3>& centres, const glm::dvec3& origin)
{
    return std::ranges::all_of(centres, [&](const glm::dvec3& centre) {
        return glm::distance(centre, origin) <= limits::floatReachM;
    });
}

} // namespace

void Partition::surround(const std::vector<Pose>& posesOfWholeMap)
{
    otherCentres.resize(posesOfWholeMap.size());
    std::ranges::transform(posesOfWholeMap, otherCentres.begin(),
                           [](const Pose& pose) { return glm::round(positionOf(pose)); });
}

void Partition::add(const ScanSource& sequence, std::int64_t index, const PointCloud& scan,
                    const SharedArray<std::uint8_t>& partOfPoints)
{
    centres.push_back(sequence.centreOf(index, scan));
    parts.push_back(partOfPoints);
    fields.add(scan.fields);
    withFile(sequence.pathOf(index), [&] { las.add(scan.las); });
}

bool Partition::needsDoubles() const
{
    return !fitsFloats(centres, toGlm(origin)) || !fitsFloats(otherCentres, toGlm(origin));
}

std::vector<std::string> Partition::notes(const Path& output) const
{
    constexpr double roundM = 100;
    std::vector<std::string> notes;
    if (las.mixesGpsTimes())
        notes.emplace_back("gps_time is seconds of the week in some of the files and standard GPS time in "
                           "others; it is not converted");
    if (isLas(output) && las.frame() && !las.frame()->coordinateSystem.empty() && origin != Vector3())
        notes.emplace_back(
            "MergeOptions::origin takes the points out of their coordinate system, so that is not written");
    if (isLas(output) || !needsDoubles())
        return notes;
    std::vector<glm::dvec3> all = centres;
    all.insert(all.end(), otherCentres.begin(), otherCentres.end());
    Box box{all[0], all[0]};
    for (const glm::dvec3& centre : all)
        box = {glm::min(box.low, centre), glm::max(box.high, centre)};
    const glm::dvec3 middle = glm::round((box.low + box.high) / (2 * roundM)) * roundM + 0.0;
    notes.push_back(
        "to keep its millimetres the map has float64 coordinates, which PCL's filters and Open3D cannot "
        "read; " +
        (fitsFloats(all, middle)
             ? fmt::format("MergeOptions::origin {:.0f},{:.0f},{:.0f} writes it as float32 about that place",
                           middle.x, middle.y, middle.z)
             : "a part of up to 16 km (Sequence::frames) is written as float32 about a MergeOptions::origin "
               "in its middle"));
    return notes;
}

std::int64_t Partition::count(std::uint8_t part) const
{
    std::int64_t total = 0;
    for (const SharedArray<std::uint8_t>& scan : parts)
        total += std::count(scan.begin(), scan.end(), part);
    return total;
}

void writePartition(const ScanSource& sequence, std::int64_t first, const Partition& partition,
                    const std::vector<Path>& paths, const Progress& progress)
{
    const bool wide = partition.needsDoubles() || isLas(paths[0]); // which is rounded to its own grid
    const Scalar coordinates = wide ? Scalar::of<double>() : Scalar::of<float>();
    PointCloud shape = partition.fields.conform(PointCloud::withSize(0));
    shape.las = partition.las.frame();
    if (shape.las && partition.origin != Vector3())
        shape.las = std::make_shared<LasFrame>(LasFrame{shape.las->scale * shape.las->metresPerUnit()});
    std::list<CloudWriter> writers;
    for (size_t part = 0; part < paths.size(); ++part)
        writers.emplace_back(paths[part], shape.toTable(coordinates), partition.count(std::uint8_t(part)));
    const auto split = [&](std::int64_t i) {
        PointCloud scan = partition.fields.conform(
            sequence.inWorld(first + i, sequence.read(first + i),
                             wide || partition.origin != Vector3() ? partition.centres[i] : glm::dvec3(0.0)));
        scan.origin -= toGlm(partition.origin);
        const SharedArray<std::uint8_t>& parts = partition.parts[i];
        if (scan.size != parts.size())
            fail("the scan {} changed while the map was being made", sequence.scanNames[first + i]);
        std::vector<Table> pieces;
        for (size_t part = 0; part < paths.size(); ++part)
            pieces.push_back(
                scan.gathered(indicesWhere(scan.size, [&](std::int64_t k) { return parts[k] == part; }))
                    .toTable(coordinates));
        return pieces;
    };
    const std::int64_t scans = std::ssize(partition.parts);
    forEachPrepared(scans, split, [&](std::int64_t i, const std::vector<Table>& pieces) {
        progress.step("Writing the map", double(i), double(scans));
        auto piece = pieces.begin();
        for (CloudWriter& writer : writers)
            writer.append(*piece++);
    });
    for (CloudWriter& writer : writers)
        writer.commit();
}

} // namespace rangeloom
