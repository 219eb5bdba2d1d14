#include "python/bindings/Keywords.h"

namespace rangeloom::python {

nb::object Keywords::find(const char* name)
{
    m_known.push_back(name);
    PyObject* value = m_found < m_given.size() ? PyDict_GetItemString(m_given.ptr(), name) : nullptr;
    m_found += value != nullptr;
    return value ? nb::borrow(value) : nb::none();
}

void Keywords::finish() const
{
    if (m_found == m_given.size())
        return;
    for (const nb::handle key : m_given.keys()) {
        if (const std::string name = bytesOf(key); std::ranges::count(m_known, name) == 0)
            failType("there is no option {} here; choose among {}", excerpt(name), joined(m_known));
    }
}

void Keywords::refuse(const char* name, const char* expected, nb::handle value)
{
    failType("{} takes {}, not {}", name, expected,
             nb::isinstance<nb::str>(value) ? excerpt(bytesOf(value)) : excerpt(nb::repr(value).c_str()));
}

void Keywords::read(const char* name, nb::handle value, std::string& option)
{
    if (!nb::isinstance<nb::str>(value))
        refuse(name, "a str", value);
    option = bytesOf(value);
}

void Keywords::read(const char*, nb::handle value, Pose& option)
{
    option = posesOf(nb::cast<PoseArray>(value)).at(0);
}

void Keywords::read(const char* name, nb::handle value, Vector3& option)
{
    std::array<double, 3> numbers{};
    if (!nb::try_cast(value, numbers))
        refuse(name, "three numbers, (x, y, z)", value);
    option = numbers;
}

void Keywords::read(const char* name, nb::handle value, CarrierBox& option)
{
    std::array<double, 6> v{};
    if (!nb::try_cast(value, v))
        refuse(name, "six numbers: the lowest x, y and z of a box, then its highest", value);
    option = {{v[0], v[1], v[2]}, {v[3], v[4], v[5]}};
}

void Keywords::read(const char* name, nb::handle value, ClipBox& option)
{
    CarrierBox corners;
    read(name, value, corners);
    option = {corners.low, corners.high};
}

void Keywords::read(const char* name, nb::handle value, ColourLimits& option)
{
    std::array<double, 2> ends{};
    if (!nb::try_cast(value, ends))
        refuse(name, "two numbers, (low, high)", value);
    option = {ends[0], ends[1]};
}

void Keywords::read(const char* name, nb::handle value, Shard& option)
{
    std::array<std::int64_t, 2> numbers{};
    if (!nb::try_cast(value, numbers))
        refuse(name, "two whole numbers, such as (0, 8) for the first of eight parts", value);
    option = {numbers[0], numbers[1]};
    option.validate();
}

Keywords& Keywords::take(ImageOptions& options)
{
    take("sensor", options.sensor).take("pose", options.pose);
    take("width", options.width).take("height", options.height);
    take("fov_up", options.fovUpDeg).take("fov_down", options.fovDownDeg);
    take("fov_left", options.fovLeftDeg).take("fov_right", options.fovRightDeg);
    take("min_range", options.minRangeM).take("max_range", options.maxRangeM);
    take("outside", settings::outside, options.outside).take("rows", settings::rows, options.rows);
    return take("layers", options.layers).take("lossless", options.lossless);
}

Keywords& Keywords::take(ExportOptions& options)
{
    take("channel", options.channel).take("colormap", settings::colormap, options.colormap);
    take("limits", options.limits).take("empty", options.empty).take("unit", options.unitM);
    take("fill", options.fill).take("mean", options.means).take("std", options.deviations);
    return take("label_map", options.labelMap);
}

Keywords& Keywords::take(ReadOptions& options)
{
    return take("bin_floats", options.binFloats)
        .take("labels", options.labels)
        .take("topic", options.topic)
        .take("frame", options.frame);
}

Keywords& Keywords::take(ScanOptions& options)
{
    take(options.reading)
        .take("poses", options.poses)
        .take("poses_in", settings::poseFrame, options.poseFrame);
    take("find_poses", options.findPoses).take("extrinsic", options.extrinsic);
    return take("trust_poses", options.trustPoses)
        .take("deskew", options.deskew)
        .take("carrier", options.carrier);
}

Keywords& Keywords::take(VoteOptions& options)
{
    take("neighbours", options.neighbours).take("window", options.window);
    return take("sigma", options.sigma).take("cutoff", options.cutoffM);
}

Keywords& Keywords::take(CleanOptions& options)
{
    CleanThresholds& thresholds = options.thresholds;
    take("margin", thresholds.marginM).take("reach", thresholds.reachM).take("vote", thresholds.votePercent);
    return take(options.image)
        .take("backend", settings::backend, options.backend)
        .take("shard", options.shard);
}

} // namespace rangeloom::python
