// Sequences, and the whole jobs on them. Each summary is a dict, with the fields of its class in the package.
#include "pipeline/scans/ScanSource.h"
#include "python/bindings/Module.h"
#include "rangeloom/Evaluation.h"
#include "rangeloom/rangeloom.h"

namespace rangeloom::python {
namespace {

template <class... Values>
nb::dict dictOf(const std::pair<const char*, Values>&... entries)
{
    nb::dict result;
    ((result[entries.first] = entries.second), ...);
    return result;
}

nb::list failuresOf(const std::vector<ScanFailure>& failures)
{
    nb::list messages;
    for (const ScanFailure& failure : failures)
        messages.append(toMessage(failure.message));
    return messages;
}

nb::list textsOf(const std::vector<std::string>& names)
{
    nb::list texts;
    for (const std::string& name : names)
        texts.append(toText(name));
    return texts;
}

BackendChoice backendOf(const nb::dict& keywords)
{
    BackendChoice backend = BackendChoice::Auto;
    Keywords(keywords).take("backend", settings::backend, backend).finish();
    return backend;
}

Sequence sequenceInMemory(const std::vector<Cloud>& scans, const nb::dict& keywords)
{
    ScanOptions options;
    Keywords(keywords).take("trust_poses", options.trustPoses).take("carrier", options.carrier).finish();
    Sequence sequence(scans, {});
    sequence = options.trustPoses ? sequence.trusted() : sequence;
    return options.carrier ? sequence.withoutCarrier(*options.carrier) : sequence;
}

// Empty where the scans have none.
std::vector<double> timesOf(const ScanSource& scans)
{
    std::vector<double> timesS;
    for (std::int64_t index = 0; index < scans.size(); ++index) {
        if (const std::optional<double> timeS = scans.timeOf(index))
            timesS.push_back(*timeS);
    }
    return timesS;
}

nb::list topicsOf(const Path& path)
{
    nb::list topics;
    for (const RecordedTopic& topic :
         interruptibly([&](const Progress& progress) { return listTopics(path, progress); }))
        topics.append(nb::make_tuple(toText(topic.name), toText(topic.type), topic.messages,
                                     topic.holdsClouds, topic.holdsPoses));
    return topics;
}

nb::dict exportImages(const Sequence& scans, const Path& folder, const nb::dict& keywords, nb::handle report)
{
    DatasetOptions options;
    Keywords given(keywords);
    given.take(options.image).take(options.output);
    options.format = options.output.colormap ? "png" : options.format;
    given.take("format", options.format).take("view", settings::view, options.view).take("gap", options.gaps);
    given.take("map", options.map)
        .take("clip", options.clip)
        .take("skip_existing", options.skipExisting)
        .take("save_sensor", options.saveSensor);
    given.take("backend", settings::backend, options.backend).take("shard", options.shard).finish();
    const DatasetSummary summary = interruptibly(
        [&](const Progress& progress) { return exportDataset(scans, folder, options, progress); }, report);
    return dictOf(std::pair("written", summary.written), std::pair("skipped", summary.skipped),
                  std::pair("counts", toTuple(summary.counts)), std::pair("sensor", summary.sensor),
                  std::pair("failures", failuresOf(summary.failures)),
                  std::pair("notes", toMessages(summary.notes)));
}

nb::dict exportLabelFiles(const Sequence& scans, const Path& predictions, const Path& folder,
                          const nb::dict& keywords, nb::handle report)
{
    LabelOptions options;
    Keywords(keywords)
        .take(options.image)
        .take(options.vote)
        .take("label_map", options.labelMap)
        .take("backend", settings::backend, options.backend)
        .finish();
    const LabelSummary summary = interruptibly(
        [&](const Progress& progress) { return exportLabels(scans, predictions, folder, options, progress); },
        report);
    return dictOf(std::pair("written", summary.written), std::pair("counts", toTuple(summary.counts)),
                  std::pair("sensor", summary.sensor), std::pair("failures", failuresOf(summary.failures)),
                  std::pair("notes", toMessages(summary.notes)));
}

nb::dict evaluateScans(const Sequence& scans, const Path& predictions, const nb::dict& keywords,
                       nb::handle report)
{
    std::optional<LabelMap> map;
    Keywords(keywords).take("label_map", map).finish();
    const Evaluation evaluation = interruptibly(
        [&](const Progress& progress) { return evaluate(scans, predictions, map, progress); }, report);
    nb::list classes;
    for (const ClassIou& each : evaluation.classes)
        classes.append(nb::make_tuple(each.label, toText(each.name), each.points, each.predicted, each.right,
                                      each.iou()));
    return dictOf(std::pair("classes", classes), std::pair("mean_iou", evaluation.meanIou()),
                  std::pair("accuracy", evaluation.accuracy()),
                  std::pair("ignored", evaluation.ignoredPoints),
                  std::pair("classes_reason", toText(evaluation.classesReason)));
}

nb::dict toDict(const CleanSummary& summary)
{
    const auto accuracy = [&](double (CleanScore::*figure)() const) {
        return summary.score ? std::optional((*summary.score.*figure)()) : std::nullopt;
    };
    return dictOf(std::pair("static", summary.staticPoints), std::pair("dynamic", summary.movingPoints),
                  std::pair("invalid", summary.invalidPoints), std::pair("carrier", summary.carrierPoints),
                  std::pair("clipped", summary.clippedPoints), std::pair("pose_error", summary.poseErrorM),
                  std::pair("margin", summary.marginM),
                  std::pair("static_accuracy", accuracy(&CleanScore::staticAccuracy)),
                  std::pair("dynamic_accuracy", accuracy(&CleanScore::dynamicAccuracy)),
                  std::pair("backend", summary.backend), std::pair("notes", toMessages(summary.notes)));
}

nb::dict cleanInMemory(const Sequence& scans, const nb::dict& keywords, nb::handle report)
{
    const auto options = optionsOf<CleanOptions>(keywords);
    const Cleaning cleaning =
        interruptibly([&](const Progress& progress) { return clean(scans, options, progress); }, report);
    nb::list moving;
    for (std::int64_t scan = options.shard.first(scans.size()); scan < options.shard.end(scans.size());
         ++scan) {
        const std::vector<PointLabel> labels = cleaning.labels(scan);
        std::vector<std::uint8_t> moves(labels.size());
        std::ranges::transform(labels, moves.begin(),
                               [](PointLabel label) { return label == PointLabel::Moving; });
        moving.append(toNumpy(std::move(moves), {labels.size()}).attr("view")("bool"));
    }
    return dictOf(std::pair("moving", moving), std::pair("notes", toMessages(cleaning.summary().notes)));
}

nb::dict cleanIntoFolder(const Sequence& scans, const Path& folder, const nb::dict& keywords,
                         nb::handle report)
{
    CleanOptions options;
    bool savesScans = false;
    Keywords(keywords)
        .take(options)
        .take("origin", options.origin)
        .take("save_scans", savesScans)
        .take("clip", options.clip)
        .take("format", options.format)
        .finish();
    options.output = savesScans ? CleanOutput::MapAndScans : CleanOutput::Map;
    return toDict(interruptibly(
        [&](const Progress& progress) { return cleanInto(scans, folder, options, progress); }, report));
}

nb::dict mergeIntoFile(const Sequence& scans, const Path& output, const nb::dict& keywords, nb::handle report)
{
    MergeOptions options;
    Keywords(keywords)
        .take("voxel", options.voxelM)
        .take("clip", options.clip)
        .take("margin", options.marginM)
        .take("origin", options.origin)
        .take("backend", settings::backend, options.backend)
        .finish();
    const MergeSummary summary = interruptibly(
        [&](const Progress& progress) { return merge(scans, output, options, progress); }, report);
    return dictOf(std::pair("points", summary.points), std::pair("invalid", summary.invalid),
                  std::pair("carrier", summary.carrier), std::pair("clipped", summary.clipped),
                  std::pair("written", summary.written), std::pair("notes", toMessages(summary.notes)));
}

// NaN where no scan shares enough to tell.
nb::dict toDict(const PoseScores& scores, const PoseJobSummary& summary)
{
    const auto column = [&](std::optional<double> ScanScore::*figure) {
        std::vector<double> values(scores.scans.size());
        std::ranges::transform(scores.scans, values.begin(),
                               [&](const ScanScore& score) { return (score.*figure).value_or(NAN); });
        return toNumpy(std::move(values), {scores.scans.size()});
    };
    return dictOf(std::pair("neighbours", column(&ScanScore::neighboursM)),
                  std::pair("revisit", column(&ScanScore::revisitM)), std::pair("median", scores.medianM()),
                  std::pair("notes", toMessages(summary.notes)));
}

nb::dict checkSequence(const Sequence& scans, const nb::dict& keywords, nb::handle report)
{
    const AlignOptions options{backendOf(keywords)};
    const PoseCheck check =
        interruptibly([&](const Progress& progress) { return checkPoses(scans, options, progress); }, report);
    return toDict(check.scores, check.summary);
}

nb::dict alignSequence(const Sequence& scans, const nb::dict& keywords, nb::handle report)
{
    const AlignOptions options{backendOf(keywords)};
    const AlignedSequence aligned =
        interruptibly([&](const Progress& progress) { return align(scans, options, progress); }, report);
    return dictOf(std::pair("poses", toNumpy(std::span(aligned.scans.poses()))),
                  std::pair("before", toDict(aligned.before, {})),
                  std::pair("after", toDict(aligned.after, aligned.summary)));
}

nb::object residualsOf(const Sequence& scans, const std::vector<std::int64_t>& gaps, const nb::dict& keywords)
{
    const auto options = optionsOf<ImageOptions>(keywords);
    Residuals result =
        interruptibly([&](const Progress& progress) { return residuals(scans, gaps, options, progress); });
    return toNumpy(std::move(result.values), {size_t(scans.size()), gaps.size(), size_t(result.sensor.height),
                                              size_t(result.sensor.width)});
}

} // namespace

void bindSequences(nb::module_& module)
{
    module.def("topics", topicsOf);
    nb::class_<Sequence>(module, "Sequence")
        .def_static("in_memory", sequenceInMemory)
        .def_static("open",
                    [](const std::vector<Path>& paths, const nb::dict& keywords) {
                        const auto options = optionsOf<ScanOptions>(keywords);
                        return interruptibly(
                            [&](const Progress& progress) { return openScans(paths, options, progress); });
                    })
        .def_static("of_poses",
                    [](const Path& file, const nb::dict& keywords) {
                        const auto options = optionsOf<ScanOptions>(keywords);
                        return withoutGil([&] { return openPoses(file, options); });
                    })
        .def("__len__", &Sequence::size)
        .def("scan",
             [](const Sequence& scans, std::int64_t index) {
                 const Scan scan = withoutGil([&] { return scans[index]; });
                 return nb::make_tuple(scan.cloud, toText(scan.name), toNumpy(scan.pose), scan.timeS);
             })
        .def("frames", &Sequence::frames)
        .def("with_poses",
             [](const Sequence& scans, const PoseArray& poses) { return scans.withPoses(posesOf(poses)); })
        .def("poses", [](const Sequence& scans) { return toNumpy(std::span(scans.poses())); })
        .def("times",
             [](const Sequence& scans) { return withoutGil([&] { return timesOf(scans.source()); }); })
        .def("names", [](const Sequence& scans) { return textsOf(scans.source().scanNames); })
        .def("left_out", [](const Sequence& scans) { return textsOf(scans.leftOut()); })
        .def("notes", [](const Sequence& scans) { return toMessages(scans.notes()); })
        .def("write_poses",
             [](const Sequence& scans, const Path& path) {
                 return toMessages(withoutGil([&] { return scans.writePoses(path); }));
             })
        .def("fit_sensor",
             [](const Sequence& scans, const nb::dict& keywords) {
                 const auto options = optionsOf<ImageOptions>(keywords);
                 return interruptibly(
                     [&](const Progress& progress) { return fitSensor(scans, options, progress); });
             })
        .def(
            "merged",
            [](const Sequence& scans, nb::handle report) {
                return interruptibly([&](const Progress& progress) { return mergedCloud(scans, progress); },
                                     report);
            },
            "progress"_a.none())
        .def("residuals", residualsOf)
        .def("export", exportImages, "folder"_a, "options"_a, "progress"_a.none())
        .def("export_labels", exportLabelFiles, "predictions"_a, "folder"_a, "options"_a, "progress"_a.none())
        .def("evaluate", evaluateScans, "predictions"_a, "options"_a, "progress"_a.none())
        .def("merge", mergeIntoFile, "output"_a, "options"_a, "progress"_a.none())
        .def("clean", cleanInMemory, "options"_a, "progress"_a.none())
        .def("clean_into", cleanIntoFolder, "folder"_a, "options"_a, "progress"_a.none())
        .def("check", checkSequence, "options"_a, "progress"_a.none())
        .def("align", alignSequence, "options"_a, "progress"_a.none());
}

} // namespace rangeloom::python
