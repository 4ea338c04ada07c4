#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>

#include <tessera/core/export.h>

namespace tessera {

/// Where something was written down. Either part may be empty.
struct Place {
    std::string file{};
    std::string location{};  ///< A JSON pointer, a line, or a command's number.

    bool empty() const { return file.empty() && location.empty(); }
    bool operator==(const Place&) const = default;
};

/// A setting of the caller's that would cure an error. A program can tell its users how they change that.
enum class Remedy : uint8_t {
    none,
    raise_memory_limit,
    load_shaders,  ///< The name may be that of a user's shader or feature, which is not in the registry yet.
};

/// The one exception that Tessera throws for bad input. `what()` reads "file: location: cause".
class TESSERA_API Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : Error({}, cause) {}
    Error(Place place, std::string cause, Remedy remedy = Remedy::none);

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }
    Remedy remedy() const { return remedy_; }
    /// The same error in another place.
    Error at(Place place) const { return {std::move(place), cause_, remedy_}; }

private:
    Place place_;
    std::string cause_;
    Remedy remedy_;
};

/// Runs `work`, and gives `place` to any Error from it that has no place yet.
template <class Work>
decltype(auto) at_place(const Place& place, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (!error.place().empty()) throw;
        throw error.at(place);
    }
}

/// Receives what is worth telling the user but does not stop the work.
using WarningHandler = std::function<void(const std::string& message)>;

}  // namespace tessera
