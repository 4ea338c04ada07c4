#pragma once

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

/// The one exception that Tessera throws for bad input. `what()` reads "file: location: cause".
class TESSERA_API Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : Error({}, cause) {}
    Error(Place place, std::string cause);

    const Place& place() const { return place_; }
    const std::string& cause() const { return cause_; }

private:
    Place place_;
    std::string cause_;
};

/// Runs `work`, and gives `place` to any Error from it that has no place yet.
template <class Work>
decltype(auto) at_place(const Place& place, Work&& work) {
    try {
        return work();
    } catch (const Error& error) {
        if (!error.place().empty()) throw;
        throw Error(place, error.cause());
    }
}

/// Receives what is worth telling the user but does not stop the work.
using WarningHandler = std::function<void(const std::string& message)>;

}  // namespace tessera
