#include "pipeline/live/Document.h"

#include "core/Colours.h"
#include "core/HostImage.h"
#include "core/NoteList.h"
#include "core/Stopwatch.h"
#include "pipeline/poses/PoseVerdict.h"

namespace rangeloom {
namespace {

std::string shortNameOf(const ScanSource& source)
{
    const Path path = Path(source.name).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename();
}

// Formats such as LAS have a place for colours even where none were measured, and then all are the same.
bool showsColours(const PointCloud& cloud)
{
    constexpr std::int64_t sampled = 4096;
    const std::optional<Field> colours =
        fieldChannel(cloud.gathered(everyNth(cloud.size / sampled + 1, cloud.size)).fields, "rgb");
    if (!colours || !isColour(*colours))
        return false;
    const SharedArray<std::uint32_t> values = ownColours(*colours).value();
    return std::ranges::adjacent_find(values, std::not_equal_to()) != values.end();
}

// `shown` has the fields of the scans, and all their points unless they are a sequence's.
void describeFields(Document& document, const ScanSource& scans, const PointCloud& shown,
                    const std::optional<LabelMap>& labelMap, const Progress& progress)
{
    const PointCloud& inView = document.mapFile.empty() ? shown : document.map.cloud;
    document.hasColours = inView.size > 0 && showsColours(inView);
    const Field* labels = classLabelsOf(shown.fields);
    if (!scans.predictions.empty()) {
        document.classes =
            std::make_shared<Classes>(Classes::compared(confusionOf(scans, progress), labelMap));
    } else if (labels) {
        const bool hasAll = !document.sequence || (document.mapIsOfScans() && document.map.stride == 1);
        document.classes = std::make_shared<Classes>(
            Classes::ofLabels(hasAll ? labelCountsOf(*labels) : labelCountsOf(scans, progress), labelMap));
    }
}

} // namespace

std::string Document::description() const
{
    if (!sequence)
        return map.cloud.format;
    std::vector<std::string> parts = sequence->notes;
    if (sequence->isRecorded())
        parts.insert(parts.begin(), sequence->stored->topic);
    return joined(parts, "; ");
}

bool Document::hasSamePointsAs(const Document& other) const
{
    const auto scansOf = [](const Document& document) {
        return document.sequence ? std::pair(document.sequence->scanNames, document.sequence->poses)
                                 : std::pair<std::vector<std::string>, std::vector<Pose>>();
    };
    return !scene && !other.scene && name == other.name && map.cloud.size == other.map.cloud.size &&
           map.starts == other.map.starts && scansOf(*this) == scansOf(other);
}

glm::dvec3 Document::travelBetween(std::int64_t from, std::int64_t to) const
{
    return comparesScans() ? positionOf(sequence->poses[to]) - positionOf(sequence->poses[from])
                           : glm::dvec3(0.0);
}

DocumentPtr sceneDocument(const SceneSpec& scene)
{
    return std::make_shared<Document>(
        Document{fmt::format("generated {}", settings::scene.nameOf(scene.scene)), scene});
}

DocumentPtr cloudDocument(const ScanSource& file, const std::optional<LabelMap>& labelMap,
                          const Progress& progress)
{
    const Stopwatch watch;
    Document document{shortNameOf(file), {}, {file.read(0, Labels::Read, progress)}};
    document.notes = document.map.cloud.notes;
    append(document.notes, file.notes);
    document.inputs = file.inputs;
    describeFields(document, file, document.map.cloud, labelMap, progress);
    document.loadMs = watch.ms();
    return std::make_shared<Document>(std::move(document));
}

DocumentPtr sequenceDocument(const ScanSource& sequence, const Path& mapFile,
                             const std::optional<LabelMap>& labelMap, const Progress& progress)
{
    constexpr std::int64_t mostMapPoints = 100'000'000;
    constexpr std::int64_t bytesPerMapPoint =
        100; // with its fields, its copies while joining, and a cleaning
    const Stopwatch watch;
    Document document{shortNameOf(sequence)};
    document.inputs = sequence.inputs;
    document.notes = poseWarnings(sequence, progress);
    if (sequence.stored) // such as that it was cut short
        append(document.notes, sequence.stored->notes);
    document.fitter = std::make_shared<SequenceFitter>(sequence);
    document.fitter->fit({}, progress); // measures now, in the background and with progress
    if (!mapFile.empty()) {
        sequence.requirePoses();
        document.map.cloud = readCloud(mapFile, {}, progress).data();
        document.name += " against " + mapFile.filename().string();
        document.inputs.push_back(mapFile);
        document.mapFile = mapFile;
    } else if (sequence.poses.empty()) {
        document.notes.push_back("no poses were found, so the scans play one by one" +
                                 (sequence.whyNoPoses.empty() ? "" : ": " + sequence.whyNoPoses));
    } else {
        document.map =
            buildMap(sequence, MapFields::All,
                     std::min(mostMapPoints, hostMemory().freeBytes / bytesPerMapPoint + 1), progress);
        append(document.notes, document.map.notes);
        if (document.map.stride > 1)
            document.notes.push_back(
                fmt::format("the map on screen holds one point in {}; cleaning and saving use them all",
                            document.map.stride));
    }
    document.sequence = std::make_shared<ScanSource>(sequence);
    describeFields(document, sequence, document.mapIsOfScans() ? document.map.cloud : sequence.read(0),
                   labelMap, progress);
    document.loadMs = watch.ms();
    return std::make_shared<Document>(std::move(document));
}

} // namespace rangeloom
