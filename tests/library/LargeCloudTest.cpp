// Clouds that are not held whole, in the host's memory or the GPU's, give the images of those that are.
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "tests/support/SeededViews.h"

#include <QScopeGuard>

namespace rangeloom::test {
namespace {

constexpr std::int64_t largePoints = StreamedCloud::fewestPoints + 1234;

// Uniform in a slab of 60 by 60 by 4 m about `centre`. Its first tenth is invalid.
template <class Real>
Table largeTable(const glm::dvec3& centre)
{
    Table table{largePoints,
                {Field::make<Real>("x", largePoints), Field::make<Real>("y", largePoints),
                 Field::make<Real>("z", largePoints), Field::make<float>("intensity", largePoints)}};
    for (std::int64_t i = 0; i < largePoints; ++i) {
        const std::uint64_t bits = hashBits(i);
        for (int axis = 0; axis < 3; ++axis)
            table.fields[axis].data<Real>()[i] = Real(
                i < largePoints / 10 ? 0 : centre[axis] + (uniform(bits, axis) - 0.5) * (axis == 2 ? 4 : 60));
        table.fields[3].data<float>()[i] = float(i % 1000) / 1000;
    }
    return table;
}

std::string streamingDifference(const Path& file, const std::vector<ImageOptions>& views,
                                const ImageParts& parts)
{
    const ReadOptions reading{.binFloats = 4};
    CloudProjector whole(testBackend()), streamed(testBackend());
    whole.load(readPoints(file, reading));
    const std::int64_t before = testBackend().allocatedBytes();
    streamed.load(StreamedCloud::open(file, reading), {});
    if (streamed.cloud().isStreamed() && testBackend().allocatedBytes() - before > largePoints)
        return "it is held in memory";
    std::string differences;
    for (const ImageOptions& view : views) {
        whole.setView(view);
        streamed.setView(view);
        differences += differenceOf(streamed.image(parts), whole.image(parts));
        differences += streamed.plan().notes == whole.plan().notes ? "" : "the notes";
    }
    return differences;
}

} // namespace

class LargeCloudTest : public QObject {
    Q_OBJECT
private slots:
    void aStreamedFileHasEveryPartOfTheImage()
    {
        const Scratch folder;
        writeCloudFile(folder / "map.bin", largeTable<float>({}));
        SharedArray<std::uint32_t> labels(largePoints);
        for (std::int64_t i = 0; i < largePoints; ++i)
            labels[i] = std::uint32_t(i);
        writeLabels(folder / "map.label", labels);
        ImageOptions layered = kittiView();
        layered.layers = 2;
        QCOMPARE(streamingDifference(folder / "map.bin", {{.sensor = SensorModel::preset("vlp16")}, layered},
                                     allParts),
                 "");
    }

    void aStreamedFileFarAwayIsFittedAsIfItWereWhole()
    {
        const Scratch folder;
        writeCloudFile(folder / "map.ply", largeTable<double>({500'000.3, 4'000'000.7, 120}));
        QCOMPARE(streamingDifference(folder / "map.ply", {{}, {.maxRangeM = 2}}, {.points = true}), "");
    }

    void aLargeFileThatIsCutShortIsRefusedAtOnce()
    {
        const Scratch folder;
        Table table = largeTable<float>({});
        table.viewpoint = Pose::fromEuler({1, 2, 0}, {0, 0, 40});
        writeCloudFile(folder / "map.pcd", table);
        QCOMPARE(streamingDifference(folder / "map.pcd", {kittiView()}, {}), "");
        std::filesystem::resize_file(folder / "map.pcd", 16 * (largePoints - 1));
        VERIFY_REFUSED(StreamedCloud::open(folder / "map.pcd", {}), "map.pcd: it is cut short");
    }
};

class GpuLimitTest : public QObject {
    Q_OBJECT
private slots:
    void aCloudPastTheLimitGivesTheSameImages()
    {
        constexpr std::int64_t limitBytes = 48 << 20;
        const SceneSpec street{Scene::Street, 8'000'000};
        const std::unique_ptr<Backend> cpu = makeCpuBackend();
        CloudProjector expected(*cpu), limited(testBackend());
        expected.load(street);
        limitGpuMemory(limitBytes);
        const auto lift = qScopeGuard([] { limitGpuMemory({}); });
        limited.load(street);
        for (int view = 0; view < 12; ++view) {
            if (view == 2)
                limited.buildIndex();
            const ViewPlan plan{{1024, 32, 10, -25},
                                Pose::fromEuler({8.0 * view - 40, 0, 0}, {0, 0, 20.0 * view})};
            expected.setView(plan);
            limited.setView(plan);
            QCOMPARE(differenceOf(limited.image({.normals = true}), expected.image({.normals = true})), "");
        }
        QVERIFY(limited.cloud().device().index()->hasLeavesOnHost());
        QVERIFY(testBackend().allocatedBytes() <= limitBytes);
        VERIFY_REFUSED(testBackend().allocate(limitBytes), "of the limit of 48.0 MiB");
    }

    void aMapOfDevicePointsPastTheLimitGivesTheSameImage()
    {
        const SceneSpec cube{Scene::Cube, 6'000'000};
        const SensorModel model{512, 32, 20, -20};
        CloudProjector resident(testBackend());
        resident.load(cube);
        resident.setView(ViewPlan{model, {}});
        const HostImage expected = resident.image();
        const PointArrays points = resident.cloud().device().points();
        const PointsView view{.memory = Memory::Device,
                              .x = points.x,
                              .y = points.y,
                              .z = points.z,
                              .count = points.count,
                              .strideBytes = sizeof(float)};

        limitGpuMemory(std::int64_t(128) << 20); // of which those points take over half
        const auto lift = qScopeGuard([] { limitGpuMemory({}); });
        const Context gpu = Context::cuda();
        const RangeImage image = Projector(gpu, model).project(Map(gpu, view), {});
        QVERIFY(image.counts() == expected.counts);
        QVERIFY(std::equal(expected.index.begin(), expected.index.end(), image.index()));
    }

    void aFilePastTheLimitIsStreamed()
    {
        const Scratch folder;
        writeCloudFile(folder / "map.pcd", largeTable<float>({}));
        limitGpuMemory(std::int64_t(56) << 20);
        const auto lift = qScopeGuard([] { limitGpuMemory({}); });
        CloudProjector projector(testBackend());
        projector.load(StreamedCloud::open(folder / "map.pcd", {}), {});
        QVERIFY(projector.cloud().isStreamed());
        projector.setView(kittiView());
        QCOMPARE(differenceOf(projector.image(allParts),
                              imageOf(readPoints(folder / "map.pcd"), kittiView(), *makeCpuBackend())),
                 "");
    }
};

const bool largeCloudListed = addSuite<LargeCloudTest>("large-cloud", OnBoth);
const bool gpuLimitListed = addSuite<GpuLimitTest>("gpu-limit", OnCuda);

} // namespace rangeloom::test

#include "LargeCloudTest.moc"
