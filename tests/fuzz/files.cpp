// Bytes changed at random are seldom JSON, so the mutators here change a document's values, keys and subtrees.
#include "fuzz/files.h"

#include <random>

#include <nlohmann/json.hpp>

#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/scene_file.h>

#include "fuzz/small_work.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t room);

namespace tessera::fuzz {
namespace {

using Json = nlohmann::json;

Json parsed(const uint8_t* data, size_t size) { return Json::parse(data, data + size, nullptr, false, true); }

size_t stored(const Json& json, uint8_t* data, size_t room) {
    const std::string text = json.dump(-1, ' ', false, Json::error_handler_t::replace);
    return text.copy(reinterpret_cast<char*>(data), room);
}

class Mutator {
public:
    explicit Mutator(unsigned seed) : random_(seed) {}

    size_t below(size_t count) { return random_() % count; }

    /// Each step down is likelier than stopping, so long lists of numbers do not take all the attention.
    Json& descendant(Json& node) {
        return node.is_structured() && !node.empty() && below(8) != 0 ? descendant(*child(node)) : node;
    }

    void change(Json& document) {
        static const Json awkward =
            Json::parse(R"([0, 1, 2, 3, 4, 7, -1, 0.5, 1e-30, 1e30, -1e30, 1e300, 255, 16384, 65536,
            2147483647, -2147483648, 4294967295, 18446744073709551615, true, false, null, "", [], {}, [0, 0, 0],
            [1e38, -1e38, 1e38], {"keyframes": [[0, 0], [1e-40, 1e38]]}])");
        Json& node = descendant(document);
        const size_t how = below(6);
        if (how == 0 && node.is_structured() && !node.empty()) {
            node.erase(child(node));
        } else if (how == 1) {
            node = Json(descendant(document));
        } else if (how <= 3 && node.is_string()) {
            std::string text = node;
            const size_t size = text.size();
            text.resize(size + 16);
            text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
            node = text;
        } else if (how <= 3 && node.is_number_unsigned()) {
            node = node.get<uint64_t>() + below(9) - 4;
        } else {
            node = awkward[below(awkward.size())];
        }
    }

    /// Takes a part of the donor to the same place in the document, where it is likely to make sense.
    void graft(Json& document, Json& donor) {
        if (!donor.is_structured() || donor.empty() || donor.type() != document.type() || below(5) == 0) {
            document = donor;
        } else if (const auto part = child(donor); donor.is_object()) {
            graft(document[part.key()], *part);
        } else if (document.empty() || below(2) == 0) {
            document.push_back(*part);
        } else {
            graft(*child(document), *part);
        }
    }

private:
    Json::iterator child(Json& node) { return std::next(node.begin(), static_cast<ptrdiff_t>(below(node.size()))); }

    std::minstd_rand random_;
};

}  // namespace

void load_and_draw(std::string_view scene) {
    static const Registry registry = built_in_registry();
    static Renderer renderer;
    static Device device;
    try {
        const LoadOptions options{.size = Vec2i{12, 6}, .max_memory = 1 << 18};
        const Frame frame = renderer.record(parse_scene(scene, "scene.json", registry, options), {.time = 1.5});
        if (is_small_work(frame.commands)) device.run(frame.commands);
    } catch (const Error&) {
        return;
    }
}

}  // namespace tessera::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t room, unsigned seed) {
    using namespace tessera::fuzz;
    Mutator mutator(seed);
    Json document = parsed(data, size);
    if (document.is_discarded() || mutator.below(10) == 0) return LLVMFuzzerMutate(data, size, room);
    mutator.change(document);
    return stored(document, data, room);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* data, size_t room, unsigned seed) {
    using namespace tessera::fuzz;
    Json document = parsed(first, first_size), donor = parsed(second, second_size);
    if (document.is_discarded() || donor.is_discarded()) return 0;
    Mutator(seed).graft(document, donor);
    return stored(document, data, room);
}
