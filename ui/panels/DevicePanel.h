// The processor in use, its memory, and how pictures reach the screen.
#pragma once

#include "gpu/runtime/Devices.h"
#include "ui/Widgets.h"
#include "ui/frame/Frame.h"

class QProgressBar;

namespace rangeloom {

const char* screenPathName(ScreenPath path);

class DevicePanel : public QWidget {
public:
    DevicePanel();

    void showDevices(const CudaFacts& facts);
    void showMemory(MemoryUse use, qint64 ownBytes);
    void showPath(const Frame& frame);

private:
    QFormLayout* m_form;
    QLabel *m_path, *m_reason, *m_memory;
    QProgressBar* m_memoryBar;
};

} // namespace rangeloom
