// The scans of one call, as the library takes them.
#pragma once

#include "pipeline/training/BatchScan.h"
#include "python/bindings/Arrays.h"

namespace rangeloom::python {

class Scans {
public:
    // Each of `scans` is an array or a Cloud, and `fields` has a list of arrays under each name. `gpu` is
    // where they must all be. `name` is what messages call them; "scans" gets each one's place.
    Scans(const nb::list& scans, const nb::dict& fields, const std::optional<PoseArray>& poses,
          std::optional<int> gpu, const std::string& name);

    std::span<const BatchScan> all() const { return m_scans; }
    size_t size() const { return m_scans.size(); }
    std::int64_t points() const;
    std::optional<int> gpu() const { return m_gpu; }

private:
    std::vector<Array> m_arrays;
    std::vector<BatchScan> m_scans;
    std::optional<int> m_gpu;
};

} // namespace rangeloom::python
