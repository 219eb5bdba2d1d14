#include "python/bindings/Arrays.h"

#include "python/bindings/Errors.h"

#include <fmt/ranges.h>

namespace rangeloom::python {
namespace {

// The start of DLPack's DLPackExchangeAPI, through which a framework describes a tensor in a tenth of the
// time that __dlpack__ takes. That counts in a batch, which the GPU projects in a few microseconds a scan.
struct ExchangeTable {
    std::uint32_t majorVersion, minorVersion;
    const void *earlierTable, *allocate, *exportOwned, *importOwned;
    int (*describe)(void* tensor, nb::dlpack::dltensor* description); // may be null
};

const ExchangeTable* exchangeTableOf(nb::handle type)
{
    // A batch is of one type, and the GIL guards these. The reference keeps that type's address from being
    // reused.
    static nb::handle lastType;
    static const ExchangeTable* table = nullptr;
    if (type.is(lastType))
        return table;
    const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
    const char* name = "dlpack_exchange_api";
    const auto* found = static_cast<const ExchangeTable*>(
        PyCapsule_IsValid(capsule.ptr(), name) ? PyCapsule_GetPointer(capsule.ptr(), name) : nullptr);
    const nb::object before = nb::steal(std::exchange(lastType, type.inc_ref()));
    return table = found && found->majorVersion == 1 && found->describe ? found : nullptr;
}

std::string typeTextOf(nb::handle array)
{
    const nb::object type = nb::getattr(array, "dtype", array.type());
    return nb::str(nb::handle(type)).c_str();
}

nb::ndarray<nb::ro> exported(nb::handle object, const Argument& argument)
{
    if (!nb::hasattr(object, "__dlpack_device__"))
        failType("{} must be an array of NumPy, PyTorch or CuPy, not {}", argument.text(),
                 typeNameOf(object));
    nb::object source = nb::hasattr(object, "requires_grad") ? object.attr("detach")() : nb::borrow(object);
    // The work goes on the array's own current stream, so -1 asks for no waiting between streams.
    if (nb::cast<int>(source.attr("__dlpack_device__")()[0]) == nb::device::cuda::value)
        source = source.attr("__dlpack__")(nb::arg("stream") = -1);
    nb::ndarray<nb::ro> array;
    if (!nb::try_cast(source, array, false))
        failType("{} must be a dense array of numbers, not {}", argument.text(), typeTextOf(object));
    return array;
}

Scalar scalarOf(const nb::dlpack::dtype& type)
{
    using Code = nb::dlpack::dtype_code;
    const auto code = Code(type.lanes == 1 ? type.code : 255);
    return {code == Code::Float                        ? 'F'
            : code == Code::Int                        ? 'I'
            : code == Code::UInt || code == Code::Bool ? 'U'
                                                       : '?',
            type.bits / 8};
}

} // namespace

std::string Argument::text() const
{
    return place < 0 ? std::string(name) : fmt::format("{}[{}]", name, place);
}

Array::Array(nb::handle object, const Argument& argument) : m_object(nb::borrow(object))
{
    nb::dlpack::dltensor tensor;
    if (const ExchangeTable* table = exchangeTableOf(object.type())) {
        if (table->describe(object.ptr(), &tensor) != 0) {
            nb::python_error cause;
            nb::raise_from(cause, PyExc_TypeError, "%s must be a dense tensor on the CPU or a CUDA GPU",
                           argument.text().c_str());
        }
    } else {
        m_exported = exported(object, argument);
        tensor = {const_cast<void*>(m_exported.data()),
                  {m_exported.device_type(), m_exported.device_id()},
                  int(m_exported.ndim()),
                  m_exported.dtype(),
                  const_cast<std::int64_t*>(m_exported.shape_ptr()),
                  const_cast<std::int64_t*>(m_exported.stride_ptr())};
    }
    const int device = tensor.device.device_type;
    if (device == nb::device::cuda::value || device == nb::device::cuda_managed::value)
        gpu = tensor.device.device_id;
    else if (device != nb::device::cpu::value && device != nb::device::cuda_host::value)
        failType("{} must be on the CPU or a CUDA GPU", argument.text());
    type = scalarOf(tensor.dtype);
    if (!type.exists())
        failType("{} must be of float32 or float64, or for a field or classes of integers; not {}",
                 argument.text(), typeTextOf(object));
    if (tensor.ndim > mostAxes)
        fail<UsageError>("{} has {} axes, which is too many", argument.text(), tensor.ndim);
    data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset;
    axes = tensor.ndim;
    std::int64_t dense = 1;
    for (int axis = axes - 1; axis >= 0; dense *= shape[axis--]) {
        shape[axis] = tensor.shape[axis];
        strideBytes[axis] = (tensor.strides ? tensor.strides[axis] : dense) * type.bytes;
    }
    if (!data && dense > 0)
        failType("{} holds no data", argument.text());
}

std::string Array::shapeText() const
{
    return fmt::format("({}{})", fmt::join(shape.begin(), shape.begin() + axes, ", "), axes == 1 ? "," : "");
}

std::string Array::deviceText() const
{
    return gpu ? fmt::format("cuda:{}", *gpu) : "cpu";
}

PointsView Array::points(const Argument& argument) const
{
    constexpr std::int64_t usualColumns = 16;
    if (type.kind != 'F')
        failType("{} must be of float32 or float64, not {}", argument.text(), typeTextOf(m_object));
    const bool isTransposed =
        axes == 2 && shape[1] > usualColumns && shape[0] >= 3 && shape[0] <= usualColumns;
    if (axes != 2 || shape[1] < 3 || isTransposed)
        fail<UsageError>("{} must have the shape (N, 3) or wider, with a row for each point, not {}{}",
                         argument.text(), shapeText(), isTransposed ? "; transpose it" : "");
    return {gpu ? Memory::Device : Memory::Host,
            type.bytes == 4 ? Precision::Float32 : Precision::Float64,
            data,
            data + strideBytes[1],
            data + 2 * strideBytes[1],
            shape[0],
            strideBytes[0]};
}

StridedValues Array::valuesOfPoints(std::int64_t points, const Argument& argument) const
{
    if (shape[0] != points || !(axes == 1 || (axes == 2 && shape[1] == 1)))
        fail<UsageError>("{} must have the shape ({},), with a value for each point, not {}", argument.text(),
                         points, shapeText());
    return {data, strideBytes[0], type.kind, std::uint8_t(type.bytes)};
}

void Array::requireDevice(std::optional<int> wanted, const Argument& argument) const
{
    if (gpu != wanted)
        fail<UsageError>("{} must be on {}, like the first scan, not on {}", argument.text(),
                         wanted ? fmt::format("cuda:{}", *wanted) : "cpu", deviceText());
}

nb::object toNumpy(const Field& field, std::vector<size_t> shape, Access access)
{
    if (field.count > 1)
        shape.push_back(field.count);
    using Storage = std::shared_ptr<void>;
    const nb::capsule owner(new Storage(field.storage),
                            [](void* held) noexcept { delete static_cast<Storage*>(held); });
    const nb::dlpack::dtype type = field.type.visit([](auto zero) { return nb::dtype<decltype(zero)>(); });
    nb::object array =
        nb::ndarray<nb::numpy>(field.data(), shape.size(), shape.data(), owner, nullptr, type).cast();
    array.attr("flags").attr("writeable") = access == Access::Writable;
    return array;
}

std::vector<Pose> posesOf(const PoseArray& rows)
{
    std::vector<Pose> poses(rows.shape(0));
    for (size_t i = 0; i < poses.size(); ++i) {
        try {
            poses[i] = Pose::fromMatrix([&](int row, int column) { return rows(i, row, column); });
        } catch (const DataError& error) {
            fail("{}: {}", poses.size() > 1 ? fmt::format("poses[{}]", i) : "the pose", error.what());
        }
    }
    return poses;
}

nb::object toNumpy(std::span<const Pose> poses)
{
    std::vector<double> values(16 * poses.size());
    for (size_t i = 0; i < poses.size(); ++i) {
        std::ranges::copy(poses[i].rows(), &values[16 * i]);
        values[16 * i + 15] = 1;
    }
    return toNumpy(std::move(values), {poses.size(), 4, 4});
}

nb::object toNumpy(const std::optional<Pose>& pose)
{
    return pose ? nb::object(toNumpy(std::span(&*pose, 1))[0]) : nb::none();
}

} // namespace rangeloom::python
