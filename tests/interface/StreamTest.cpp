// Once warm, a call on device memory only queues kernels on the caller's stream.
#include "tests/interface/Buffers.h"

#include <future>

namespace rangeloom::test {

namespace {

#if RANGELOOM_HAS_CUDA
// Every kind of call that promises not to wait, made once already.
struct WarmCalls {
    WarmCalls()
    {
        (*this)();
        expected = results();
        for (Images* images : {&batch, &views, &pieces})
            cudaMemset(images->view.range, 0, images->view.images * sensor.pixels() * sizeof(float));
        cudaDeviceSynchronize();
    }

    void operator()()
    {
        projector.project(scans[0], poses[0], batch.view);
        projector.projectBatch(scans, batch.view);
        projector.project(map, poses, views.view);
        accumulator.clear();
        accumulator.accumulate(scans[0]);
        accumulator.resolve({Memory::Device, 1, sensor.height, sensor.width, pieces.view.range});
    }

    std::vector<std::vector<float>> results()
    {
        return {batch.range.values(), views.range.values(), pieces.range.values()};
    }

    static cudaStream_t newStream()
    {
        cudaStream_t made = nullptr;
        cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking);
        return made;
    }

    std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)> stream{newStream(), cudaStreamDestroy};
    SensorModel sensor{40, 20};
    Context context = Context::cuda(stream.get());
    Buffer<PaddedPoint> points{Memory::Device, paddedPoints(1, 100'000)};
    std::vector<PointsView> scans = std::vector(40, withIntensities(points));
    std::vector<Pose> poses{{}, Pose::fromEuler({1, 2, 0}, {0, 0, 30})};
    Map map{context, scans[0]};
    Projector projector{context, sensor};
    Accumulator accumulator{context, sensor};
    Images batch{Memory::Device, 40, sensor, 4'000'000}, views{Memory::Device, 2, sensor, 200'000},
        pieces{Memory::Device, 1, sensor, 0};
    std::vector<std::vector<float>> expected;
};

void verifyCapture()
{
    WarmCalls calls;
    // While a stream is captured, CUDA refuses to allocate and to wait.
    cudaGraph_t graph = nullptr;
    QCOMPARE(cudaStreamBeginCapture(calls.stream.get(), cudaStreamCaptureModeGlobal), cudaSuccess);
    calls();
    QCOMPARE(cudaStreamEndCapture(calls.stream.get(), &graph), cudaSuccess);
    size_t count = 0;
    cudaGraphGetNodes(graph, nullptr, &count);
    std::vector<cudaGraphNode_t> nodes(count);
    cudaGraphGetNodes(graph, nodes.data(), &count);
    QVERIFY(count > 0 && count < 40); // fewer than the scans of the batch
    for (cudaGraphNode_t node : nodes) {
        cudaGraphNodeType type{};
        cudaGraphNodeGetType(node, &type);
        QCOMPARE(type, cudaGraphNodeTypeKernel);
    }
    QVERIFY(calls.results() != calls.expected); // nothing has run, on this stream or another

    cudaGraphExec_t runnable = nullptr;
    QCOMPARE(cudaGraphInstantiate(&runnable, graph, 0), cudaSuccess);
    QCOMPARE(cudaGraphLaunch(runnable, calls.stream.get()), cudaSuccess);
    QVERIFY(calls.results() == calls.expected);
    cudaGraphExecDestroy(runnable);
    cudaGraphDestroy(graph);
}

void verifyHeldStream()
{
    WarmCalls calls;
    std::promise<void> release;
    std::future<void> released = release.get_future();
    const auto hold = [](void* future) {
        static_cast<std::future<void>*>(future)->wait_for(std::chrono::seconds(20));
    };
    QCOMPARE(cudaLaunchHostFunc(calls.stream.get(), hold, &released), cudaSuccess);
    for (int i = 0; i < 5; ++i)
        calls();
    const cudaError_t status = cudaStreamQuery(calls.stream.get());
    release.set_value();
    calls.context.synchronize();
    QCOMPARE(status, cudaErrorNotReady);
    QVERIFY(calls.results() == calls.expected);
}
#else
// Without CUDA the suite is skipped before it starts.
void verifyCapture()
{
    QFAIL("this build has no CUDA");
}
void verifyHeldStream()
{
    QFAIL("this build has no CUDA");
}
#endif

} // namespace

class StreamTest : public QObject {
    Q_OBJECT

private slots:
    void warmCallsCanBeCapturedInAGraphOfKernelsAlone() { verifyCapture(); }
    void warmCallsReturnWhileTheStreamIsHeldUp() { verifyHeldStream(); }
};

const bool streamListed = addSuite<StreamTest>("stream", OnCuda);

} // namespace rangeloom::test

#include "StreamTest.moc"
