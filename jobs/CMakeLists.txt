add_library(rangeloom_jobs STATIC
    Batch.cpp Dataset.cpp Planner.cpp Projector.cpp SharedModel.cpp
    live/LiveScene.cpp live/Painter.cpp live/Picking.cpp live/Subject.cpp
    sensor/BeamFit.cpp sensor/FindRings.cpp sensor/Misfit.cpp sensor/Sweep.cpp
    sequence/Clean.cpp sequence/Comparison.cpp sequence/Drive.cpp sequence/Map.cpp sequence/OpenSequence.cpp
    sequence/PairPoses.cpp sequence/Sequence.cpp)
target_link_libraries(rangeloom_jobs PUBLIC rangeloom_gpu rangeloom_io)
