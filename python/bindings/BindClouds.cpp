// Clouds, and their files.
#include "io/metadata/LasFrameJson.h"
#include "pipeline/interface/CallerMemory.h"
#include "python/bindings/Module.h"
#include "python/bindings/Scans.h"

#include <cstring>

namespace rangeloom::python {
namespace {

// N x 3, in the type that a file would get.
Field coordinatesOf(const PointCloud& cloud)
{
    const Table table = cloud.toTable();
    Field xyz = Field{"xyz", table.fields[0].type, 3}.withRows(cloud.size);
    xyz.type.visit([&](auto zero) {
        using Real = decltype(zero);
        for (std::int64_t i = 0; i < cloud.size; ++i) {
            for (int axis = 0; axis < 3; ++axis)
                xyz.data<Real>()[3 * i + axis] = table.fields[axis].data<Real>()[i];
        }
    });
    return xyz;
}

nb::dict fieldsOf(const Cloud& cloud)
{
    nb::dict fields;
    for (const Field& field : cloud.data().fields)
        fields[toText(field.name)] = toNumpy(field, {size_t(field.rows)}, Access::ReadOnly);
    return fields;
}

// Of N values, or of N rows of several.
Field copyOfField(const std::string& name, nb::handle values, std::int64_t points)
{
    checkFieldName(name);
    const Argument argument{name};
    const Array array(values, argument);
    array.requireDevice(std::nullopt, argument);
    const bool hasRows = array.axes == 2 && array.shape[0] == points && array.shape[1] > 1 &&
                         array.shape[1] <= limits::valuesPerPoint;
    if (!hasRows)
        return copyStrided(name, array.type, array.data, points,
                           array.valuesOfPoints(points, argument).stride);
    Field field = Field{name, array.type, int(array.shape[1])}.withRows(points);
    for (std::int64_t i = 0; i < points * field.count; ++i)
        std::memcpy(field.data() + i * field.type.bytes,
                    array.data + i / field.count * array.strideBytes[0] +
                        i % field.count * array.strideBytes[1],
                    field.type.bytes);
    return field;
}

// What a cloud has besides its points and fields, as keywords for cloudOf().
nb::dict detailsOf(const Cloud& cloud)
{
    const PointCloud& data = cloud.data();
    nb::dict details;
    details["viewpoint"] = toNumpy(data.viewpoint);
    details["pose_in_world"] = toNumpy(data.poseInWorld);
    details["origin"] = nb::make_tuple(data.origin.x, data.origin.y, data.origin.z);
    details["grid_width"] = data.gridWidth;
    details["las"] = data.las ? toText(toJson(*data.las)) : nb::object(nb::none());
    return details;
}

Cloud cloudOf(const Scans& points, const nb::dict& fields, const nb::dict& details)
{
    PointCloud cloud = withoutGil([&] { return points.all()[0].cloud().data(); });
    std::optional<Vector3> origin;
    Keywords(details).take("origin", origin);
    if (origin && toGlm(*origin) != cloud.origin) { // or the copy could round otherwise
        const std::vector<Field> own = cloud.fields;
        cloud = copyOfPoints(points.all()[0].points(), toGlm(*origin));
        cloud.fields = own;
    }
    std::optional<std::string> las;
    Keywords(details)
        .take("viewpoint", cloud.viewpoint)
        .take("pose_in_world", cloud.poseInWorld)
        .take("grid_width", cloud.gridWidth)
        .take("las", las);
    if (las)
        cloud.las = parseLasFrame(*las);
    for (const auto& [key, values] : fields) {
        const std::string name = bytesOf(key);
        std::erase_if(cloud.fields, [&](const Field& field) { return field.name == name; });
        cloud.fields.push_back(copyOfField(name, values, cloud.size));
    }
    return Cloud(cloud);
}

} // namespace

void bindClouds(nb::module_& module)
{
    nb::class_<Cloud> clouds(module, "Cloud");
    nb::class_<Scans>(module, "Scans")
        .def(nb::init<nb::list, nb::dict, std::optional<PoseArray>, std::optional<int>, std::string>(),
             "scans"_a, "fields"_a, "poses"_a.none(), "gpu"_a.none(), "name"_a);

    clouds.def_static("of", cloudOf)
        .def_static("read",
                    [](const Path& path, const nb::dict& keywords) {
                        const auto options = optionsOf<ReadOptions>(keywords);
                        return interruptibly(
                            [&](const Progress& progress) { return readCloud(path, options, progress); });
                    })
        .def("__len__", &Cloud::size)
        .def("xyz",
             [](const Cloud& cloud) {
                 return toNumpy(withoutGil([&] { return coordinatesOf(cloud.data()); }),
                                {size_t(cloud.size())}, Access::ReadOnly);
             })
        .def("fields", fieldsOf)
        .def("details", detailsOf)
        .def("notes", [](const Cloud& cloud) { return toMessages(cloud.notes()); })
        .def("write", [](const Cloud& cloud, const Path& path) {
            return toMessages(withoutGil([&] { return cloud.write(path); }));
        });
}

} // namespace rangeloom::python
