#include "ui/panels/DevicePanel.h"

#include "ui/Startup.h"

#include <QFormLayout>
#include <QProgressBar>

namespace rangeloom {

const char* screenPathName(ScreenPath path)
{
    return path == ScreenPath::Interop ? "CUDA with interop"
           : path == ScreenPath::Copy  ? "CUDA with a copy"
                                       : "CPU";
}

DevicePanel::DevicePanel()
    : m_form(makeForm(this)), m_path(plainLabel(tr("Starting…"))), m_reason(wrappedLabel()),
      m_memory(wrappedLabel()), m_memoryBar(new QProgressBar)
{
    m_path->setStyleSheet("font-weight: bold");
    m_memoryBar->setTextVisible(false);
    m_memoryBar->setFixedHeight(8);
    m_memoryBar->setRange(0, 1000);
    m_form->setVerticalSpacing(3);
    for (QWidget* row : std::initializer_list<QWidget*>{m_path, m_reason, m_memoryBar, m_memory})
        m_form->addRow(row);
}

void DevicePanel::showDevices(const CudaFacts& facts)
{
    const auto add = [&](const QString& name, const QString& value) {
        QLabel* label = wrappedLabel();
        label->setForegroundRole(QPalette::WindowText);
        label->setText(value);
        m_form->addRow(dimLabel(name), label);
    };
    const auto version = [](const std::string& text) { return text.empty() ? "none" : text; };
    add(tr("GPU"), facts.devices.empty() ? tr("none") : qt(facts.devices[0].name));
    if (!facts.devices.empty()) {
        const CudaDevice& gpu = facts.devices[0];
        add(tr("Compute"), qtFormat("{}, {} multiprocessors", gpu.computeCapability, gpu.multiprocessors));
        add(tr("Bandwidth"), qtFormat("{:.0f} GB/s", gpu.bandwidthGBs));
    }
    add(tr("CUDA"),
        qtFormat("runtime {}, driver {}", version(facts.runtimeVersion), version(facts.driverVersion)));
    add(tr("OpenGL"), glRenderer());
    add(tr("CPU"), qt(cpuDescription()));
}

void DevicePanel::showMemory(MemoryUse use, qint64 ownBytes)
{
    const auto used = double(use.totalBytes - use.freeBytes);
    m_memoryBar->setValue(int(1000 * used / std::max(1.0, double(use.totalBytes))));
    m_memory->setText(qtFormat("{} used of {}\n{} free\n{} in Rangeloom's buffers", bytesText(used),
                               bytesText(double(use.totalBytes)), bytesText(double(use.freeBytes)),
                               bytesText(double(ownBytes))));
}

void DevicePanel::showPath(const Frame& frame)
{
    m_path->setText(screenPathName(frame.path));
    m_reason->setText("Because " + qt(frame.pathReason) + ".");
}

} // namespace rangeloom
