set(CMAKE_AUTOMOC ON)
set(CMAKE_AUTORCC ON)
add_library(rangeloom_ui STATIC
    MainWindow.cpp Menus.cpp Opener.cpp Saver.cpp Session.cpp Startup.cpp Tasks.cpp Theme.cpp Widgets.cpp
    dialogs/BatchDialog.cpp dialogs/BenchChart.cpp dialogs/BenchDialog.cpp dialogs/Choosers.cpp
    frame/FrameWorker.cpp frame/Presenter.cpp
    panels/CleanPanel.cpp panels/DevicePanel.cpp panels/ImagePanel.cpp panels/Messages.cpp panels/PosePanel.cpp
    panels/SourcePanel.cpp panels/Timeline.cpp panels/TimingsPanel.cpp
    view/Camera.cpp view/CloudView.cpp view/ColourControls.cpp view/PictureWidget.cpp view/RangeAxes.cpp
    view/RangeCanvas.cpp view/Scales.cpp view/SensorGizmo.cpp view/Views.cpp
    resources.qrc)
target_compile_definitions(rangeloom_ui PRIVATE RANGELOOM_VERSION="${PROJECT_VERSION}")
target_link_libraries(rangeloom_ui PUBLIC rangeloom_bench Qt6::Widgets Qt6::OpenGLWidgets)

# Most of the time to compile these files goes into Qt's headers, so they are compiled several at once.
set_target_properties(rangeloom_ui PROPERTIES UNITY_BUILD ${RANGELOOM_UNITY} UNITY_BUILD_BATCH_SIZE 8)
