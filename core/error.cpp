#include <utility>

#include <tessera/core/error.h>

namespace tessera {
namespace {

std::string prefix(const std::string& part) { return part.empty() ? part : part + ": "; }

}  // namespace

Error::Error(Place place, std::string cause, Remedy remedy)
    : std::runtime_error(prefix(place.file) + prefix(place.location) + cause),
      place_(std::move(place)),
      cause_(std::move(cause)),
      remedy_(remedy) {}

}  // namespace tessera
