// Sensor models, label maps and poses.
#include "io/metadata/Metadata.h"
#include "python/bindings/Module.h"
#include "sensor/GivenOptions.h"

namespace rangeloom::python {
namespace {

SensorModel sensorOf(const nb::dict& keywords, const std::optional<std::vector<double>>& elevationsDeg)
{
    auto options = optionsOf<ImageOptions>(keywords);
    if (elevationsDeg) {
        if (options.sensor || !options.width || setsEvenRows(options))
            fail<UsageError>(
                "elevations go with a width, and take the place of a preset, height, fov_up and fov_down");
        std::vector<Beam> beams;
        for (const double elevationDeg : *elevationsDeg)
            beams.push_back({.elevationDeg = elevationDeg, .ring = int(beams.size())});
        if (beams.empty() ||
            !std::ranges::all_of(*elevationsDeg, [](double deg) { return std::abs(deg) <= 90; }))
            fail<UsageError>("elevations takes an angle from -90 to 90 degrees for each beam");
        options.sensor.emplace().setBeams(beams);
    }
    checkOptions(options);
    const std::optional<SensorModel> model = givenModel(options);
    if (!model || options.pose)
        fail<UsageError>(
            "a Sensor needs a preset or a file; or width, height, fov_up and fov_down; or width and "
            "elevations. rangeloom::fitSensor fits one to data");
    return *model;
}

// Whatever pickling has to keep: JSON leaves out the source, and what a maker's file leaves open.
nb::tuple stateOf(const SensorModel& model)
{
    return nb::make_tuple(toJson(SensorFile{model}), model.unsettled.widthIsOpen, model.unsettled.otherFrameM,
                          toText(model.source));
}

SensorModel sensorOfState(const std::string& json, bool widthIsOpen, double otherFrameM, nb::handle source)
{
    SensorModel model = parseSensor(json).model;
    model.unsettled = {widthIsOpen, otherFrameM};
    model.source = bytesOf(source);
    return model;
}

std::vector<double> elevationsOf(const SensorModel& model)
{
    std::vector<double> elevationsDeg(model.height);
    for (int row = 0; row < model.height; ++row)
        elevationsDeg[row] =
            model.beams.empty() ? model.elevationDeg(row + 0.5) : model.beams[row].elevationDeg;
    return elevationsDeg;
}

} // namespace

void bindModels(nb::module_& module)
{
    nb::class_<SensorModel>(module, "Sensor")
        .def_static("named", [](const Path& name) { return SensorModel::named(name); })
        .def_static("of", sensorOf, "options"_a, "elevations"_a.none())
        .def_static("of_state", sensorOfState)
        .def_static("presets", SensorModel::presetNames)
        .def("state", stateOf)
        .def("save", &SensorModel::save)
        .def("elevations", elevationsOf)
        .def_ro("width", &SensorModel::width)
        .def_ro("height", &SensorModel::height)
        .def_ro("layers", &SensorModel::layers)
        .def_ro("fov_up", &SensorModel::fovUpDeg)
        .def_ro("fov_down", &SensorModel::fovDownDeg)
        .def_ro("fov_left", &SensorModel::fovLeftDeg)
        .def_ro("fov_right", &SensorModel::fovRightDeg)
        .def_ro("min_range", &SensorModel::minRangeM)
        .def_ro("max_range", &SensorModel::maxRangeM)
        .def_prop_ro("outside",
                     [](const SensorModel& model) { return settings::outside.nameOf(model.outside); })
        .def_prop_ro("has_beams", [](const SensorModel& model) { return !model.beams.empty(); });

    nb::class_<LabelMap>(module, "LabelMap")
        .def_static("load", LabelMap::load)
        .def_static("of",
                    [](const std::map<int, int>& classes, const std::map<int, int>& labels,
                       const std::set<int>& ignored) {
                        LabelMap map{classes, labels, ignored};
                        map.validate();
                        return map;
                    })
        .def_ro("class_of_label", &LabelMap::classOfLabel)
        .def_ro("label_of_class", &LabelMap::labelOfClass)
        .def_ro("ignored", &LabelMap::ignoredClasses)
        .def_rw("colours", &LabelMap::colours)
        .def_rw("names", &LabelMap::names)
        .def_rw("only_names_labels", &LabelMap::onlyNamesLabels);

    module.def("pose_of_euler", [](const std::array<double, 6>& v) {
        return toNumpy(std::optional(Pose::fromEuler({v[0], v[1], v[2]}, {v[3], v[4], v[5]})));
    });
}

} // namespace rangeloom::python
