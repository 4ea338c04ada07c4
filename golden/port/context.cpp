#include "golden/port/context.h"

#include <array>
#include <span>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/core.h>

#include <tessera/core/error.h>

namespace tessera::port {
namespace {

template <class Function>
Function extension(const char* name) {
    const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
    if (function == nullptr) throw Error(fmt::format("EGL has no {}", name));
    return function;
}

EGLDeviceEXT find_device(Context::Driver driver) {
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")(devices.size(), devices.data(), &count);
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
        const char* extensions =
            extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT")(device, EGL_EXTENSIONS);
        const bool software = extensions != nullptr &&
                              std::string_view(extensions).find("EGL_MESA_device_software") != std::string_view::npos;
        if (software || driver == Context::Driver::any) return device;
    }
    throw Error("there is no suitable EGL device");
}

}  // namespace

Context::Context(Driver driver)
    : display_(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, find_device(driver), nullptr)) {
    constexpr EGLint attributes[] = {
        EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE) {
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    }
    if (context_ == nullptr || eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
        throw Error(fmt::format("there is no OpenGL 4.5 context to be had (EGL error {:#x})", eglGetError()));
    }
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    description_ = fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));

    // Tessera's conventions. Every vertex shader also negates y, so that row 0 is the top, which swaps the winding.
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glDisable(GL_DITHER);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
}

Context::~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
    eglTerminate(display_);
}

void check_errors(const std::string& during) {
    if (const GLenum error = glGetError(); error != GL_NO_ERROR)
        throw Error(fmt::format("OpenGL error {:#x} during {}", error, during));
}

}  // namespace tessera::port
