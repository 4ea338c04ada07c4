#include "scenes/models/obj/obj_file.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/support/spelling.h"
#include "scenes/models/obj/statements.h"

namespace tessera {
namespace {

/// Cutting up a concave face takes time with the square of its corners.
constexpr size_t most_corners = 16384;

/// The references to one kind of element. They may run ahead of the elements, so they are checked at the end.
class References {
public:
    explicit References(const char* kind) : kind_(kind) {}

    /// A negative index counts back from the `known` elements that came before it.
    int resolve(std::string_view word, size_t known, size_t line) {
        const int index = integer_in(word).value_or(0), count = static_cast<int>(known);
        if (index == 0 || index < -count) throw Error(fmt::format(R"(there is no {} "{:.40}")", kind_, word));
        if (index > highest_) highest_ = index, highest_in_line_ = line;
        return index > 0 ? index - 1 : count + index;
    }

    void check(size_t count, const std::filesystem::path& path) const {
        if (static_cast<size_t>(highest_) <= count) return;
        throw Error({path.string(), fmt::format("line {}", highest_in_line_)},
                    fmt::format("a face refers to {} {}, but there are {}", kind_, highest_, count));
    }

private:
    const char* kind_;
    int highest_ = 0;
    size_t highest_in_line_ = 0;
};

/// Colours are no part of the format. Most exporters add them as fractions, and some as bytes.
bool are_bytes(std::span<const Vec3f> colors) {
    float brightest = 0;
    for (const Vec3f& color : colors) {
        for (int c = 0; c < 3; ++c) {
            if (color[c] != std::floor(color[c])) return false;
            brightest = std::max(brightest, color[c]);
        }
    }
    return brightest > 1 && brightest <= 255;
}

class ObjReader {
public:
    void add(const Statement& statement) {
        const std::string_view keyword = statement.keyword;
        if (keyword == "f") {
            add_face(statement);
        } else if (keyword == "v") {
            add_vertex(statement.words);
        } else if (keyword == "vt") {
            file_.uvs.push_back(numbers_in(statement.words, 1).xy());
        } else if (keyword == "vn") {
            file_.normals.push_back(numbers_in(statement.words, 3));
        } else if (keyword == "s") {
            set_smoothing_group(statement.words);
        } else if ((keyword == "g" || keyword == "o") && !statement.text().empty()) {
            name_ = name_in(statement.text());
            part_by_material_.clear();
        } else if (keyword == "usemtl") {
            material_ = name_in(statement.text());
        } else if (keyword == "mtllib" && !statement.text().empty()) {
            file_.libraries.emplace_back(statement.text());
        } else if (keyword == "l" || keyword == "p") {
            file_.left_out.try_emplace(keyword == "l" ? "lines" : "points", statement.line);
        } else if (keyword == "curv" || keyword == "surf") {
            file_.left_out.try_emplace("free-form curves and surfaces", statement.line);
        }
    }

    ObjFile finish(const std::filesystem::path& path) {
        positions_.check(file_.positions.size(), path);
        uvs_.check(file_.uvs.size(), path);
        normals_.check(file_.normals.size(), path);
        if (colored_vertices_ > 0) file_.colors.resize(file_.positions.size(), white);
        if (colored_vertices_ == file_.positions.size() && are_bytes(file_.colors)) {
            for (Vec3f& color : file_.colors) color = color / 255.0f;
        }
        return std::move(file_);
    }

private:
    static constexpr Vec3f white{1, 1, 1};

    void add_vertex(std::span<const std::string_view> words) {
        const bool has_color = words.size() >= 6;
        if (has_color) {
            file_.colors.resize(file_.positions.size(), white);
            file_.colors.push_back(numbers_in(words.subspan(3), 3));
            ++colored_vertices_;
        }
        file_.positions.push_back(numbers_in(has_color ? words.first(3) : words, 3));
    }

    /// The numbers may pass an int's range, so the groups are numbered anew.
    void set_smoothing_group(std::span<const std::string_view> words) {
        const std::string word = words.empty() ? "off" : lower_case(words[0]);
        const std::optional<double> number = word == "off" ? 0 : word == "on" ? 1 : number_in(word);
        if (!number) throw Error(fmt::format(R"(expected a number, on or off, but found "{:.40}")", words[0]));
        const int next = static_cast<int>(smoothing_groups_.size()) + 1;
        smoothing_group_ = *number > 0 ? smoothing_groups_.try_emplace(*number, next).first->second : 0;
    }

    void add_face(const Statement& face) {
        if (face.words.size() < 3) throw Error("a face needs at least three corners");
        if (face.words.size() > most_corners)
            throw Error(fmt::format("a face may have at most {} corners", most_corners));
        const auto [part, is_new] = part_by_material_.try_emplace(material_, file_.parts.size());
        if (is_new) file_.parts.push_back({name_, material_});
        file_.parts[part->second].faces.push_back({file_.corners.size(), face.words.size(), smoothing_group_});

        const auto slashes = std::ranges::count(face.words[0], '/');
        for (const std::string_view word : face.words) {
            if (std::ranges::count(word, '/') != slashes)
                throw Error(fmt::format(R"(the corners "{:.40}" and "{:.40}" differ in form)", face.words[0], word));
            file_.corners.push_back(corner_in(word, face.line));
        }
    }

    /// It is written as position/uv/normal, and the last two may be left out.
    ObjCorner corner_in(std::string_view text, size_t line) {
        const auto take_index = [&] {
            const std::string_view index(text.begin(), std::ranges::find(text, '/'));
            text.remove_prefix(std::min(text.size(), index.size() + 1));
            return index;
        };
        ObjCorner corner{positions_.resolve(take_index(), file_.positions.size(), line)};
        if (const std::string_view uv = take_index(); !uv.empty()) corner.uv = uvs_.resolve(uv, file_.uvs.size(), line);
        if (const std::string_view normal = take_index(); !normal.empty())
            corner.normal = normals_.resolve(normal, file_.normals.size(), line);
        if (text.find_first_not_of('/') != std::string_view::npos) throw Error("a corner has at most three numbers");
        return corner;
    }

    ObjFile file_;
    References positions_{"vertex"}, uvs_{"texture coordinate"}, normals_{"normal"};
    size_t colored_vertices_ = 0;
    std::string name_, material_;
    std::map<std::string, size_t> part_by_material_;
    std::map<double, int> smoothing_groups_;
    int smoothing_group_ = 0;
};

}  // namespace

ObjFile read_obj_file(const std::filesystem::path& path) {
    ObjReader reader;
    for_each_statement(path, [&](const Statement& statement) { reader.add(statement); });
    return reader.finish(path);
}

}  // namespace tessera
