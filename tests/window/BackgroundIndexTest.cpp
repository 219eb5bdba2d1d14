// The window shows a large cloud at once, indexes it in the background, and then shows the same.
#include "tests/support/Fixtures.h"
#include "tests/window/WindowDriver.h"
#include "ui/panels/TimingsPanel.h"

namespace rangeloom::test {

class BackgroundIndexTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 120'000;
    static constexpr std::int64_t points = 17'000'000; // the CPU indexes no fewer

private slots:
    void thePicturesAndThePickedPointStayTheSame()
    {
        WindowDriver driver;
        Session& session = driver.window.session();
        session.set(&LiveRequest::viewChannel, "index");
        std::vector<IndexState> states;
        connect(&session, &Session::frameShown, this, [&](const Frame& frame) {
            if (frame.counts.points() > 50'000)
                states.push_back(frame.index);
        });
        const SceneSpec scene{Scene::Cube, points};
        session.generate(scene);
        QTRY_VERIFY_WITH_TIMEOUT(!states.empty() && states.back() == IndexState::Ready, patienceMs);
        QVERIFY(states.front() == IndexState::Building);
        driver.type("point size", "1");
        const Frame frame = driver.settle();
        QVERIFY(driver.window.timings().ms(TimingsPanel::Index) > 0);

        const auto cpu = makeCpuBackend();
        CloudProjector plain(*cpu);
        plain.load(scene);
        plain.setView(frame.request.options);
        const HostImage image = plain.image();
        QVERIFY(showsRanges(readBack(frame.image), image));
        QVERIFY(frame.counts == image.counts);
        const Viewport& port = frame.request.viewport;
        const HostImage view =
            pinholeImage(plain, pinholeProjection(port.camera, {}, port.width, port.height, port.focalPx));
        const SharedArray<Texel> texels = readBack(frame.view);
        QVERIFY(showsRanges(texels, view));
        for (std::int64_t i = 0; i < texels.size(); ++i)
            QVERIFY(view.index[i] < 0 || bitCast<float>(texels[i].value) == float(view.index[i]));

        std::optional<Pick> pick;
        connect(&session.worker(), &FrameWorker::picked, this,
                [&](const std::optional<Pick>& found) { pick = found; });
        session.worker().requestPick({0, 240, 100});
        QTRY_VERIFY(pick);
        QCOMPARE(pick.value_or(Pick()).index, image.index[240 * image.model.width + 100]);
    }

    void anotherCloudMayReplaceOneThatIsBeingIndexed()
    {
        WindowDriver driver;
        for (const std::uint64_t seed : {1, 2, 3}) {
            driver.window.session().generate({Scene::Cube, points, seed});
            QCOMPARE(driver.settle().counts.points(), points);
        }
        driver.window.session().generate({Scene::Cube, 1000});
        QVERIFY(driver.settle().index == IndexState::None);
    }
};

const bool backgroundIndexListed = addSuite<BackgroundIndexTest>("background-index", OnBoth);

} // namespace rangeloom::test

#include "BackgroundIndexTest.moc"
