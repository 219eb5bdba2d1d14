// The limits of a container, read from control groups that the test lays out.
#include "core/Container.h"
#include "tests/support/Fixtures.h"

namespace rangeloom::test {

class ContainerTest : public QObject {
    Q_OBJECT
private slots:
    void versionTwoTakesTheTightestGroupAndCountsTheCacheAsFree()
    {
        const Scratch root;
        root.write("proc/self/cgroup", "0::/job/step\n");
        root.write("sys/fs/cgroup/job/cpu.max", "250000 100000\n");
        root.write("sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
        root.write("sys/fs/cgroup/job/memory.max", "1000\n");
        root.write("sys/fs/cgroup/job/memory.current", "900\n");
        root.write("sys/fs/cgroup/job/memory.stat",
                   "anon 400\nfile 500\ninactive_file 300\nactive_file 200\n");
        root.write("sys/fs/cgroup/job/step/memory.max", "max\n");
        const Container container(root.path());
        QCOMPARE(container.cores().value_or(0), 3);
        QCOMPARE(container.memory().value_or(MemoryUse()).totalBytes, 1000);
        QCOMPARE(container.memory().value_or(MemoryUse()).freeBytes, 600);
    }

    void versionOneIsFoundWhereDockerMountsTheGroupAsTheTop()
    {
        const Scratch root;
        root.write("proc/self/cgroup", "5:memory:/docker/abc\n4:cpu,cpuacct:/docker/abc\n");
        root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
        root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
        root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n");
        root.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1024\n");
        const Container container(root.path());
        QCOMPARE(container.cores().value_or(0), 1);
        QCOMPARE(container.memory().value_or(MemoryUse()).freeBytes, 3072);
    }

    void withoutLimitsThereAreNone()
    {
        const Scratch root;
        QVERIFY(!Container(root.path()).cores() && !Container(root.path()).memory());
        root.write("proc/self/cgroup", "2:memory:/\n1:cpu:/\n");
        root.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
        root.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
        QVERIFY(!Container(root.path()).cores() && !Container(root.path()).memory());
    }
};

const bool containerListed = addSuite<ContainerTest>("container");

} // namespace rangeloom::test

#include "ContainerTest.moc"
