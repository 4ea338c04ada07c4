#include <bit>

#include <tessera/core/error.h>
#include <tessera/golden/buffers.h>

#include "core/parallel/float_environment.h"
#include "core/support/file.h"
#include "golden/output/buffer_bytes.h"
#include "golden/output/json_values.h"

namespace tessera {
namespace {

/// A buffer has no type. But as a float, an integer within 8 million of zero is subnormal or NaN, as few results are.
bool looks_like_float(uint32_t word) {
    const auto number = std::bit_cast<float>(word);
    return number == 0 || std::isnormal(number);
}

bool words_agree(uint32_t expected, uint32_t actual, double tolerance) {
    return expected == actual ||
           (tolerance > 0 && looks_like_float(expected) && looks_like_float(actual) &&
            floats_agree(std::bit_cast<float>(expected), std::bit_cast<float>(actual), tolerance));
}

std::string word_text(uint32_t word) {
    return word != 0 && looks_like_float(word) ? fmt::format("{} (0x{:08x})", std::bit_cast<float>(word), word)
                                               : fmt::format("{} (0x{:08x})", static_cast<int32_t>(word), word);
}

}  // namespace

bool is_buffer_file(const std::filesystem::path& path) { return extension_of(path) == ".bin"; }

Buffer load_buffer(const std::filesystem::path& path) { return buffer_from(read_file(path)); }

void save_buffer(const Buffer& buffer, const std::filesystem::path& path) { write_file(path, bytes_in(buffer)); }

BufferComparison compare_buffers(const Buffer& expected, const Buffer& actual, const CompareOptions& options) {
    const DefaultFloatEnvironment environment;
    const double tolerance = options.buffer_tolerance;
    if (!(tolerance >= 0) || std::isinf(tolerance))
        throw Error(fmt::format("a buffer's tolerance must be a number from 0 up, not {}", tolerance));
    BufferComparison result{.expected_bytes = expected.bytes().size(), .actual_bytes = actual.bytes().size()};
    if (result.expected_bytes != result.actual_bytes) return result;
    for (size_t offset = 0; offset < result.expected_bytes; offset += sizeof(uint32_t)) {
        const uint32_t wanted = word_at(expected, offset), found = word_at(actual, offset);
        if (words_agree(wanted, found, tolerance) || result.differing_words++ > 0) continue;
        result.first_at = offset;
        result.expected_word = wanted;
        result.actual_word = found;
    }
    result.matches = result.differing_words == 0;
    return result;
}

std::string BufferComparison::summary() const {
    if (expected_bytes != actual_bytes)
        return fmt::format("the sizes differ: expected {} bytes, but found {}", expected_bytes, actual_bytes);
    std::string count = fmt::format("{} of {} words differ", differing_words, (expected_bytes + 3) / 4);
    if (matches) return count;
    return fmt::format("{}; the first is at byte {}: expected {}, but found {}", count, first_at,
                       word_text(expected_word), word_text(actual_word));
}

std::string BufferComparison::json() const {
    OrderedJson result{{"matches", matches}, {"expected_bytes", expected_bytes}, {"actual_bytes", actual_bytes}};
    if (expected_bytes == actual_bytes) result["differing_words"] = differing_words;
    if (differing_words > 0)
        result.update({{"first_at", first_at}, {"expected_word", expected_word}, {"actual_word", actual_word}});
    result["summary"] = summary();
    return json_text(result);
}

}  // namespace tessera
