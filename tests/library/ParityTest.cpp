// Every bit is the same on the GPU, and with each of the CPU's instruction sets, as with plain x86-64 on one
// thread.
#include "core/Parallel.h"
#include "core/Simd.h"
#include "io/metadata/Metadata.h"
#include "pipeline/cleaning/Clean.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/live/FrameRenderer.h"
#include "pipeline/scans/SimulatedDrive.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {
namespace {

using SharedBackend = std::shared_ptr<Backend>;

template <class T>
std::string bitsOf(const SharedArray<T>& values)
{
    return {reinterpret_cast<const char*>(values.data()), size_t(values.bytes())};
}

std::string bitsOf(const HostImage& image)
{
    // The payload of a NaN is not part of the promise.
    const auto isNan = [](float value) { return std::isnan(value); };
    std::replace_if(image.normals.begin(), image.normals.end(), isNan, 0.f);
    return image.counts.text() + toJson(SensorFile{image.model}) + bitsOf(image.range) + bitsOf(image.index) +
           bitsOf(image.pixels) + bitsOf(image.normals);
}

BackendChoice choiceOf(const Backend& backend)
{
    return backend.isCuda() ? BackendChoice::Cuda : BackendChoice::Cpu;
}

void verifyParity(const std::function<std::string(const SharedBackend&)>& compute)
{
    std::string plain;
    activeIsa() = Isa::Baseline;
    singleThreaded([&] { plain = compute(makeCpuBackend()); });
    QVERIFY(plain.size() > 1000);
    for (const Isa isa : {Isa::Avx2, Isa::Avx512}) {
        activeIsa() = std::min(isa, bestIsa());
        QVERIFY2(compute(chooseBackend(backendUnderTest()).backend) == plain, isaName(isa));
    }
}

} // namespace

class ParityTest : public QObject {
    Q_OBJECT
private slots:
    void generatedCloudsAndTheirImages()
    {
        const Pose pose = Pose::fromEuler({1.5, -0.7, 0.2}, {1, -2, 30});
        for (const SceneSpec& scene :
             {SceneSpec{Scene::Cube, 1'000'003, 7}, SceneSpec{Scene::Street, 300'001, 8}}) {
            verifyParity([&](const SharedBackend& backend) {
                CloudProjector projector(*backend);
                projector.load(scene);
                const PointCloud points =
                    projector.cloud().download(indicesWhere(scene.points, [](std::int64_t) { return true; }));
                std::string bits = bitsOf(points.axes[0]) + bitsOf(points.axes[1]) + bitsOf(points.axes[2]);
                for (const Field& field : points.fields)
                    bits.append(field.data<char>(), field.bytes());
                for (const ImageOptions& options :
                     {ImageOptions(), ImageOptions{.width = 99, .height = 31},
                      ImageOptions{.maxRangeM = 12, .pose = pose},
                      ImageOptions{.sensor = SensorModel::preset("vlp32c"), .pose = pose}}) {
                    projector.setView(options);
                    bits += bitsOf(projector.image(allParts));
                }
                return bits;
            });
        }
    }

    void aSweepByItsOwnRings()
    {
        const PointCloud scan = simulateDrive({.scans = 1}).read(0);
        for (const ImageOptions& options :
             {ImageOptions(), ImageOptions{.lossless = true}, ImageOptions{.width = 700, .lossless = true},
              ImageOptions{.rows = Rows::Uniform, .fovLeftDeg = -150, .fovRightDeg = 100, .layers = 3}})
            verifyParity(
                [&](const SharedBackend& backend) { return bitsOf(imageOf(scan, options, *backend)); });
    }

    void aSolidPictureAndBeamsWithPhases()
    {
        const PointCloud cloud = cloudOf(randomPoints(1, 50'000));
        SensorModel phased{.width = 500};
        phased.setBeams({{10, 0.1, 0, 0.2, 0.026}, {0, 0.3, 1, -0.3, -0.026}, {-10}});
        for (const ImageOptions& options : {ImageOptions(), ImageOptions{.sensor = phased}})
            verifyParity(
                [&](const SharedBackend& backend) { return bitsOf(imageOf(cloud, options, *backend)); });
    }

    void bothPicturesOfTheWindow()
    {
        const LiveRequest request{.document = sequenceDocument(simulateDrive({.scans = 3}), {}, {}, {}),
                                  .viewport = {Pose::fromEuler({-20, 3, 12}, {0, 25, 5}), 400, 300, 350},
                                  .viewChannel = statusChannel,
                                  .imageChannel = "intensity",
                                  .scan = 1};
        verifyParity([&](const SharedBackend& backend) {
            FrameRenderer scene(backend, request.document, {});
            const LiveFrame& frame = scene.project(request);
            DeviceArray<Texel> image(*backend), view(*backend);
            scene.resolve(image.resize(frame.bands * frame.plan.model.pixels()),
                          view.resize(std::int64_t(400) * 300));
            return bitsOf(image.download()) + bitsOf(view.download());
        });
    }

    void selectingHidingAndClipping()
    {
        LiveRequest request{.document = sequenceDocument(simulateDrive({.scans = 3}), {}, {}, {}),
                            .viewport = {Pose::fromEuler({-20, 3, 12}, {0, 25, 5}), 400, 300, 350},
                            .scan = 1,
                            .edits = {.clip = ClipBox{{-30, -9, -5}, {25, 9, 0.5}}}};
        verifyParity([&](const SharedBackend& backend) {
            FrameRenderer scene(backend, request.document, {});
            LiveRequest edited = request;
            scene.stills(edited);
            const PointBits inView = scene.select({{}, {{0.2, 0.2}, {0.7, 0.3}, {0.4, 0.8}}});
            const PointBits inImage = scene.select({DifferenceBand, {{0.1, 0.1}, {0.4, 0.2}, {0.3, 0.9}}});
            edited.edits.hidden.set(0, inView);
            edited.edits.selected.set(0, inImage);
            const Stills stills = scene.stills(edited);
            return bitsOf(inView.words()) + bitsOf(inImage.words()) + bitsOf(stills.image) +
                   bitsOf(stills.view) + stills.frame.counts.text();
        });
    }

    void cleaningAndItsEvidence()
    {
        for (const DriveSpec& spec :
             {DriveSpec{.scans = 6, .seed = 3},
              DriveSpec{.scans = 20, .site = Site::Suburb, .lidar = Lidar::Vlp16, .mountDeg = {0, 25, 0}},
              DriveSpec{.scans = 12, .site = Site::Room, .lidar = Lidar::Avia}}) {
            const ScanSource drive = simulateDrive(spec);
            verifyParity([&](const SharedBackend& backend) {
                const CleanResult cleaning = cleanScans(drive, {.backend = choiceOf(*backend)}, 1, {});
                std::string bits;
                for (std::int64_t scan = 0; scan < drive.size(); ++scan)
                    bits += bitsOf(cleaning.partition.parts[scan]) + bitsOf(cleaning.evidence[scan]);
                return bits;
            });
        }
    }

    void voxelDownsampling()
    {
        const Scratch folder;
        verifyParity([&](const SharedBackend& backend) {
            merge(Sequence(simulateDrive({.scans = 4})), folder / "map.pcd", {0.1, choiceOf(*backend)});
            return contentsOf(folder / "map.pcd");
        });
    }
};

const bool parityListed = addSuite<ParityTest>("parity", OnBoth);

} // namespace rangeloom::test

#include "ParityTest.moc"
