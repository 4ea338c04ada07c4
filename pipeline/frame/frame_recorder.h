#pragma once

#include <tessera/pipeline/renderer.h>

#include "pipeline/frame/camera_frame.h"

namespace tessera {

/// All that the frames of a scene with persistent targets or buffers have left, when one of them begins.
struct CarriedState {
    int frame = 0;
    KeptResources resources{};
    std::vector<CameraHistory> histories{};
};

/// Records the frame that is wanted, after the earlier ones that it depends on: a few that its cameras' features ask
/// for and, if the scene has persistent state, all from frame 0 on.
class FrameRecorder {
public:
    FrameRecorder(const Scene& scene, const FrameOptions& options, ImagePool& pool);

    /// Whoever sets it vouches that its list has run. What the recorder leaves in it holds once its own lists have.
    EnvironmentMemory environment;

    bool has_persistent_state() const { return has_persistent_state_; }
    /// Skips the frames before that state, if it lies on the way. It may be null, and is never written to.
    void resume_from(std::shared_ptr<const CarriedState> state);
    /// The state after the frames that are recorded so far. Further ones work on a copy.
    std::shared_ptr<const CarriedState> snapshot();

    /// Takes earlier frames from there where it can, and leaves its own. They must be recorded and run one at a time.
    void share_frames_with(KeptFrames& kept);

    /// With the wanted one.
    int frames_left() const { return wanted_ - next_ + 1; }
    /// Throws if the wanted frame has more than this many earlier ones left to simulate.
    void check_frames_left(int most) const;
    /// One command list for the next frames. The memory limit holds for each list with all that it keeps alive.
    Frame record(int count);

private:
    /// What of a frame is recorded.
    enum class Extent : uint8_t { whole, without_cameras, trial };

    double time_of(int frame) const;
    void make_kept_resources();
    void record_next(MemoryBudget& budget, Frame& frame);
    /// Returns whether the cameras wrote to anything persistent.
    bool record_next(Extent extent, MemoryBudget& budget, Frame& frame);
    void begin_state(FrameResources& resources, CommandList& list);

    const Scene& scene_;
    const FrameOptions& options_;
    ImagePool& pool_;
    bool has_persistent_state_;
    /// The numbers of frames. Without persistent state the wanted one counts as 0, whatever its time.
    int wanted_ = 0, next_ = 0;
    int history_frames_ = 0;
    bool cameras_write_state_ = false;

    KeptResources kept_;
    std::vector<CameraHistory> histories_;
    /// If set, the next frame begins by copying this into new `kept_` and `histories_`.
    std::shared_ptr<const CarriedState> source_;
};

}  // namespace tessera
