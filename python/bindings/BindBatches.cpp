// Projections into arrays that the caller's framework allocates: of scans, and of a map.
#include "io/images/Channels.h"
#include "pipeline/dataset/DatasetMap.h"
#include "pipeline/dataset/DatasetOptions.h"
#include "pipeline/scans/ScanSource.h"
#include "pipeline/training/BatchProjector.h"
#include "python/bindings/Module.h"
#include "python/bindings/Scans.h"
#include "rangeloom/Projector.h"
#include "sensor/GivenOptions.h"

namespace rangeloom::python {
namespace {

constexpr std::int64_t rowsPerCounts = 4; // of two int32, as the package reads them
static_assert(sizeof(Counts) == rowsPerCounts * 2 * sizeof(std::int32_t));

// The results of one call, by name. `allocate(shape, dtype)` gives a dense array of the caller's kind.
class Outputs {
public:
    explicit Outputs(nb::callable allocate) : m_allocate(std::move(allocate)) {}

    template <class T>
    T* add(const char* name, std::vector<std::int64_t> shape,
           const std::vector<std::int64_t>& innerShape = {})
    {
        shape.insert(shape.end(), innerShape.begin(), innerShape.end());
        const nb::object array = m_allocate(shape, Scalar::of<T>().name());
        m_results[name] = array;
        return reinterpret_cast<T*>(Array(array, {name}).data);
    }

    Counts* addCounts(std::int64_t images)
    {
        return reinterpret_cast<Counts*>(
            add<std::int32_t>("_counts_and_pixels", {rowsPerCounts * images, 2}));
    }

    // Each allocation takes a tenth of a GPU's call, so the counts are the first rows of the pixels' array.
    void addCountsAndPixels(ImagesView& view, const Scans& scans)
    {
        const std::int64_t firstPixel = rowsPerCounts * std::int64_t(scans.size());
        auto* rows = add<std::int32_t>("_counts_and_pixels", {firstPixel + scans.points(), 2});
        view.counts = reinterpret_cast<Counts*>(rows);
        view.pixels = rows + 2 * firstPixel;
    }

    nb::dict& results() { return m_results; }

private:
    CallScope m_scope; // Python may let go of the GIL while it allocates
    nb::callable m_allocate;
    nb::dict m_results;
};

// Only work on the host that takes a while is worth a thread, to answer Ctrl-C with.
template <class Work>
void runOn(const Scans& scans, const Work& work)
{
    constexpr std::int64_t manyPoints = 1 << 20;
    if (!scans.gpu() && scans.size() > 1 && scans.points() > manyPoints)
        return interruptibly(work);
    withoutGil([&] { work(Progress()); });
}

Survey surveyOf(bool findsRings)
{
    return findsRings ? Survey::WhereNeeded : Survey::Never;
}

// One sensor model on one context, which one thread uses.
class BoundProjector {
public:
    BoundProjector(const Context& context, const FittedSensor& sensor, const ImageOptions& options,
                   Survey survey)
        : m_context(context), m_scans(context, sensor, options, survey)
    {
    }

    const SensorModel& sensor() const { return m_scans.sensor(); }
    bool readsInPlace(const Scans& scans) const { return m_scans.readsInPlace(scans.all()[0]); }

    nb::dict image(const Scans& scans, const nb::callable& allocate)
    {
        const std::vector<std::int64_t> shape = shapeOf(sensor());
        Outputs outputs(allocate);
        BatchView view{{.range = outputs.add<float>("range", shape),
                        .index = outputs.add<std::int32_t>("index", shape),
                        .xyz = outputs.add<float>("xyz", shape, {3})}};
        outputs.addCountsAndPixels(view.images, scans);
        withoutGil([&] { m_scans.project(scans.all(), {}, view); });
        return outputs.results();
    }

    nb::dict batch(const Scans& scans, const nb::list& channels, const nb::dict& keywords, bool hasLabels,
                   const nb::callable& allocate)
    {
        BatchRequest request;
        std::optional<LabelMap> map;
        Keywords(keywords)
            .take("mean", request.stack.means)
            .take("std", request.stack.deviations)
            .take("empty", request.stack.empty)
            .take("label_map", map)
            .take("empty_label", request.emptyLabel)
            .finish();
        for (const nb::handle channel : channels)
            request.stack.channels.push_back(bytesOf(channel));
        request.map = map ? &*map : nullptr;
        request.planes = planesOf(request.stack, scans.all()[0].fields());

        const std::vector<std::int64_t> shape = shapeOf(sensor());
        const auto count = std::int64_t(scans.size());
        Outputs outputs(allocate);
        BatchView view{{.index = outputs.add<std::int32_t>("index", {count}, shape)},
                       outputs.add<float>("data", {count, std::ssize(request.planes)}, shape),
                       hasLabels ? outputs.add<std::int64_t>("labels", {count}, shape) : nullptr};
        outputs.addCountsAndPixels(view.images, scans);
        runOn(scans,
              [&](const Progress& progress) { m_scans.project(scans.all(), request, view, progress); });
        nb::list names;
        for (const Plane& plane : request.planes)
            names.append(toText(plane.name));
        outputs.results()["channels"] = names;
        return outputs.results();
    }

    // The classes are dense, and their shape has been checked.
    nb::object labelPoints(const Scans& scans, nb::handle predictions, const nb::dict& keywords,
                           const nb::callable& allocate)
    {
        VoteOptions options;
        std::optional<LabelMap> map;
        Keywords(keywords).take(options).take("label_map", map).finish();
        const Argument argument{"predictions"};
        const Array classes(predictions, argument);
        classes.requireDevice(scans.gpu(), argument);
        checkVote(options, sensor());
        const StridedValues values =
            classes.valuesOfPoints(std::int64_t(scans.size()) * sensor().pixels(), argument);
        Outputs outputs(allocate);
        auto* labels = outputs.add<std::int64_t>("labels", {scans.points()});
        runOn(scans, [&](const Progress& progress) {
            m_scans.labelPoints(scans.all(), values, {options, map ? &*map : nullptr}, labels, progress);
        });
        return outputs.results()["labels"];
    }

    nb::object residuals(const Scans& scans, const PoseArray& poseRows, std::int64_t first, std::int64_t end,
                         const std::vector<std::int64_t>& gaps, const nb::callable& allocate)
    {
        const std::vector<Pose> poses = posesOf(poseRows);
        if (poses.size() != scans.size())
            fail<UsageError>("poses needs one for each of the {} scans, not {}", scans.size(), poses.size());
        checkGaps(gaps);
        Outputs outputs(allocate);
        auto* values = outputs.add<float>("values", {end - first, std::ssize(gaps)}, shapeOf(sensor()));
        withoutGil([&] {
            for (std::int64_t i = first; i < end; ++i)
                m_scans.residuals(scans.all(), poses, i, gaps,
                                  values + (i - first) * std::ssize(gaps) * sensor().pixels());
        });
        return outputs.results()["values"];
    }

    RangeImage wholeImage(const Scans& scans)
    {
        return withoutGil([&] { return m_scans.imageOf(scans.all()[0]); });
    }

    nb::dict views(const Map& map, const PoseArray& poseRows, const std::set<std::string>& extras, bool onGpu,
                   const nb::callable& allocate)
    {
        const std::vector<Pose> poses = posesOf(poseRows);
        const std::vector<std::int64_t> shape{std::ssize(poses), sensor().height, sensor().width};
        Outputs outputs(allocate);
        const auto extra = [&](const char* name, const std::vector<std::int64_t>& inner) {
            return extras.contains(name) ? outputs.add<float>(name, shape, inner) : nullptr;
        };
        const ImagesView all{.memory = onGpu ? Memory::Device : Memory::Host,
                             .images = shape[0],
                             .height = sensor().height,
                             .width = sensor().width,
                             .range = outputs.add<float>("range", shape),
                             .index = outputs.add<std::int32_t>("index", shape),
                             .xyz = extra("xyz", {3}),
                             .intensity = extra("intensity", {}),
                             .normals = extra("normals", {3}),
                             .counts = outputs.addCounts(shape[0])};
        const auto work = [&](const Progress& progress) {
            if (!m_maps)
                m_maps.emplace(m_context, sensor());
            m_maps->project(map, poses, all, progress);
        };
        onGpu ? withoutGil([&] { work(Progress()); }) : interruptibly(work);
        return outputs.results();
    }

private:
    Context m_context;
    BatchProjector m_scans;
    std::optional<Projector> m_maps;
};

// Null where the options leave something to fit.
BoundProjector* givenBoundProjector(const Context& context, const nb::dict& keywords, bool findsRings)
{
    const auto options = optionsOf<ImageOptions>(keywords);
    return withoutGil([&]() -> BoundProjector* {
        const std::optional<FittedSensor> sensor = sensorWithoutScans(options, surveyOf(findsRings));
        return sensor ? new BoundProjector(context, *sensor, options, surveyOf(findsRings)) : nullptr;
    });
}

BoundProjector* fittedBoundProjector(const Context& context, const nb::dict& keywords, bool findsRings,
                                     const Scans& scans)
{
    const auto options = optionsOf<ImageOptions>(keywords);
    const FittedSensor sensor = interruptibly(
        [&](const Progress& progress) { return sensorForBatch(scans.all(), options, progress); });
    return new BoundProjector(context, sensor, options, surveyOf(findsRings));
}

Map mapOf(const Context& context, const Scans& points)
{
    const BatchScan& scan = points.all()[0];
    if (!points.gpu())
        return interruptibly([&](const Progress& progress) { return Map(context, scan.cloud(), progress); });
    return withoutGil([&] { return Map(context, scan.withIntensity()); });
}

SensorModel fitToMap(const Cloud& map, const PoseArray& poseRows, const nb::dict& keywords)
{
    const auto options = optionsOf<ImageOptions>(keywords);
    const std::vector<Pose> poses = posesOf(poseRows);
    checkOptions(options);
    if (poses.empty() || options.lossless)
        fail<UsageError>(
            "a view of a map is fitted to at least one pose, and does not go with ImageOptions::lossless");
    return interruptibly(
        [&](const Progress& progress) { return fitSensorToMap(map.data(), poses, options, progress).model; });
}

} // namespace

void bindBatches(nb::module_& module)
{
    nb::class_<Map>(module, "Map").def_static("of", mapOf).def("__len__", &Map::size);
    module.def("fit_to_map", fitToMap);

    nb::class_<BoundProjector>(module, "Projector")
        .def_static(
            "given", givenBoundProjector,
            nb::sig("def given(context: Context, options: dict, finds_rings: bool, /) -> Projector | None"))
        .def_static("fitted", fittedBoundProjector)
        .def("sensor", &BoundProjector::sensor)
        .def("reads_in_place", &BoundProjector::readsInPlace)
        .def("image", &BoundProjector::image)
        .def("whole_image", &BoundProjector::wholeImage)
        .def("batch", &BoundProjector::batch)
        .def("label_points", &BoundProjector::labelPoints)
        .def("residuals", &BoundProjector::residuals)
        .def("views", &BoundProjector::views);
}

} // namespace rangeloom::python
