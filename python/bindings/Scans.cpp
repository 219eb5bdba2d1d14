#include "python/bindings/Scans.h"

#include "pipeline/scans/ScanSource.h"
#include "python/bindings/CallScope.h"
#include "python/bindings/Errors.h"

namespace rangeloom::python {

Scans::Scans(const nb::list& scans, const nb::dict& fields, const std::optional<PoseArray>& poses,
             std::optional<int> gpu, const std::string& name)
    : m_gpu(gpu)
{
    const CallScope scope;
    const auto placeOf = [&](size_t i) { return name == "scans" ? std::int64_t(i) : -1; };
    m_arrays.reserve(scans.size() * (1 + fields.size()));
    m_scans.reserve(scans.size());
    for (const nb::handle scan : scans) {
        const Argument argument{name, placeOf(m_scans.size())};
        if (!gpu && nb::isinstance<Cloud>(scan)) {
            m_scans.emplace_back(nb::cast<const Cloud&>(scan));
            continue;
        }
        const Array& array = m_arrays.emplace_back(scan, argument);
        array.requireDevice(gpu, argument);
        m_scans.emplace_back(array.points(argument), array.shape[1], array.strideBytes[1]);
    }
    for (const auto& [key, arrays] : fields) {
        const std::string field = bytesOf(key);
        if (nb::len(arrays) != size())
            fail<UsageError>("{} needs an array for each of the {} scans, not {}", field, size(),
                             nb::len(arrays));
        for (size_t i = 0; i < size(); ++i) {
            const Argument argument{field, placeOf(i)};
            const Array& array = m_arrays.emplace_back(arrays[i], argument);
            array.requireDevice(gpu, argument);
            m_scans[i].setField(field, array.valuesOfPoints(m_scans[i].points().count, argument));
        }
    }
    if (!poses)
        return;
    const std::vector<Pose> given = posesOf(*poses);
    if (given.size() != size())
        fail<UsageError>("poses needs one for each of the {} scans, not {}", size(), given.size());
    for (size_t i = 0; i < size(); ++i)
        m_scans[i].pose = given[i];
}

std::int64_t Scans::points() const
{
    std::int64_t sum = 0;
    for (const BatchScan& scan : m_scans)
        sum += scan.points().count;
    return sum;
}

} // namespace rangeloom::python
