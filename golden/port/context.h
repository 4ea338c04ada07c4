#pragma once

#include <functional>
#include <string>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace tessera::port {

/// Calls to OpenGL that are prepared once, and then run in their order.
using Steps = std::vector<std::function<void()>>;

/// An OpenGL 4.5 context without a display, which is current on this thread while it lives.
class Context {
public:
    enum class Driver { software, any };

    /// `software` insists on Mesa's llvmpipe, and `any` takes the first EGL device. Throws if there is none.
    explicit Context(Driver driver);
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    /// The renderer and its version.
    const std::string& description() const { return description_; }

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
    std::string description_;
};

/// Throws if OpenGL has noted an error since the last call.
void check_errors(const std::string& during);

}  // namespace tessera::port
