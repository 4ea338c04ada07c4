#include "scenes/shaders/hlsl/diagnostics.h"

namespace tessera::hlsl {

void Diagnostics::add(const Error& error) {
    const auto is_same = [&](const Error& known) { return std::string_view(known.what()) == error.what(); };
    if (!is_full() && std::ranges::none_of(errors_, is_same)) errors_.push_back(error);
}

void Diagnostics::throw_if_any() const {
    if (errors_.empty()) return;
    std::string cause = errors_[0].cause();
    for (const Error& error : std::span(errors_).subspan(1)) cause.append("\n").append(error.what());
    throw Error(errors_[0].place(), cause);
}

}  // namespace tessera::hlsl
