#include "scenes/models/obj/obj_file.h"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include <tessera/core/error.h>

#include "core/support/spelling.h"
#include "scenes/models/far_origin.h"
#include "scenes/models/obj/statements.h"

namespace tessera {
namespace {

/// Cutting up a concave face takes time with the square of its corners.
constexpr size_t most_corners = 16384;

/// The references to one kind of element. They may run ahead of the elements, so they are checked at the end.
class References {
public:
    /// Where a file has no elements at all of an optional kind, references to them count for nothing.
    References(const char* kind, bool is_optional) : kind_(kind), is_optional_(is_optional) {}

    /// A negative index counts back from the `known` elements that came before it.
    int resolve(std::string_view word, size_t known, size_t line) {
        const std::optional<int> written = integer_in(word);
        const int index = written.value_or(0), count = static_cast<int>(known);
        if (index == 0 || index < -count) {
            if (!written || !is_optional_ || known > 0) throw Error(no_such(word));
            if (!early_fault_) early_fault_ = {no_such(word), line};
            return ObjCorner::missing;
        }
        if (index > highest_) highest_ = index, highest_in_line_ = line;
        return index > 0 ? index - 1 : count + index;
    }

    void check(size_t count, const std::filesystem::path& path) const {
        if (is_optional_ && count == 0) return;
        if (early_fault_) throw Error(place_of_line(path, early_fault_->second), early_fault_->first);
        if (static_cast<size_t>(highest_) <= count) return;
        throw Error(place_of_line(path, highest_in_line_),
                    fmt::format("a face refers to {} {}, but there are {}", kind_, highest_, count));
    }

private:
    std::string no_such(std::string_view word) const { return fmt::format(R"(there is no {} "{:.40}")", kind_, word); }

    const char* kind_;
    bool is_optional_;
    int highest_ = 0;
    size_t highest_in_line_ = 0;
    std::optional<std::pair<std::string, size_t>> early_fault_;  ///< With its line.
};

/// A `vt` or a `vn`. It is all NaN if a number that counts is not finite, as exporters write for faces without area.
Vec3f attribute_in(const Statement& statement, size_t fewest, size_t used) {
    const std::optional<size_t> fault = first_non_finite(statement);
    if (fault && *fault < used) return Vec3f(NAN);
    return numbers_in(statement.words.first(fault.value_or(statement.words.size())), fewest);
}

/// Makes an index `missing` unless it leads to numbers.
template <class Attribute>
void keep_if_usable(int& index, const std::vector<Attribute>& attributes) {
    if (index < 0 || index >= std::ssize(attributes) || std::isnan(attributes[index].x)) index = ObjCorner::missing;
}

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

/// Blank lines, comments, and padding or an old end-of-file mark are not statements.
bool is_statement(std::string_view keyword) {
    return !keyword.empty() && std::isalpha(static_cast<unsigned char>(keyword.front())) != 0;
}

/// The format's other statements: parts of free-form shapes, which are reported as a whole, and hints for a display.
bool is_known(std::string_view keyword) {
    return is_among(
        keyword, {"g",     "o",     "mtllib",   "vp",       "cstype", "deg",    "bmat",   "step",       "curv2",
                  "parm",  "trim",  "hole",     "scrv",     "sp",     "end",    "con",    "mg",         "ctech",
                  "stech", "bevel", "c_interp", "d_interp", "lod",    "maplib", "usemap", "shadow_obj", "trace_obj"});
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
            file_.uvs.push_back(attribute_in(statement, 1, 2).xy());
        } else if (keyword == "vn") {
            file_.normals.push_back(attribute_in(statement, 3, 3));
        } else if (keyword == "s") {
            set_smoothing_group(statement.words);
        } else if ((keyword == "g" || keyword == "o") && !statement.text().empty()) {
            name_ = name_in(statement.text());
            part_by_material_.clear();
        } else if (keyword == "usemtl") {
            material_ = name_in(statement.text());
            material_line_ = statement.line;
        } else if (keyword == "mtllib" && !statement.text().empty()) {
            file_.libraries.push_back({std::string(statement.text()), statement.line});
        } else if (keyword == "l" || keyword == "p") {
            add_loose(statement, keyword == "l" ? ObjShape::lines : ObjShape::points);
        } else if (keyword == "curv" || keyword == "surf") {
            file_.left_out.try_emplace("free-form curves and surfaces", statement.line);
        } else if (!first_unknown_ && is_statement(keyword) && !is_known(keyword)) {
            first_unknown_ = {fmt::format(R"(unknown statements, such as "{:.40}",)", keyword), statement.line};
        }
    }

    ObjFile finish(const std::filesystem::path& path) {
        positions_.check(vertices_.size(), path);
        uvs_.check(file_.uvs.size(), path);
        normals_.check(file_.normals.size(), path);
        if (file_.parts.empty() && file_.left_out.empty() && colored_vertices_ > 0) add_point_cloud();
        if (first_unknown_) file_.left_out.insert(*first_unknown_);
        drop_faulty_loose();
        for (ObjCorner& corner : file_.corners) {
            keep_if_usable(corner.uv, file_.uvs);
            keep_if_usable(corner.normal, file_.normals);
        }
        round_positions();
        if (colored_vertices_ > 0) file_.colors.resize(vertices_.size(), white);
        if (colored_vertices_ == vertices_.size() && are_bytes(file_.colors)) {
            for (Vec3f& color : file_.colors) color = color / 255.0f;
        }
        return std::move(file_);
    }

private:
    static constexpr Vec3f white{1, 1, 1};

    void add_vertex(std::span<const std::string_view> words) {
        const bool has_color = words.size() >= 6;
        if (has_color) {
            file_.colors.resize(vertices_.size(), white);
            file_.colors.push_back(numbers_in(words.subspan(3), 3));
            ++colored_vertices_;
        }
        vertices_.push_back(exact_numbers_in(has_color ? words.first(3) : words, 3));
    }

    void round_positions() {
        ExactBounds bounds;
        for (const ObjPart& part : file_.parts) {
            for (const ObjFace& face : part.faces) {
                for (const ObjCorner& corner : file_.corners_of(face)) bounds.add(vertices_[corner.position]);
            }
        }
        if (!file_.parts.empty()) file_.far_origin = bounds.far_origin();
        const Vec3d origin = file_.far_origin.value_or(Vec3d());
        file_.positions.reserve(vertices_.size());
        for (const Vec3d& vertex : vertices_) file_.positions.emplace_back(vertex - origin);
    }

    /// Its corners are those that are added next.
    void begin_face(ObjShape shape, size_t corner_count) {
        const auto [part, is_new] = part_by_material_.try_emplace({material_, shape}, file_.parts.size());
        if (is_new) file_.parts.push_back({name_, material_, material_line_, shape});
        const int group = shape == ObjShape::polygons ? smoothing_group_ : 0;
        file_.parts[part->second].faces.push_back({file_.corners.size(), corner_count, group});
    }

    void add_point_cloud() {
        begin_face(ObjShape::points, vertices_.size());
        for (int i = 0; i < std::ssize(vertices_); ++i) file_.corners.push_back({i});
    }

    /// Lines and points are mostly leftovers of modelling, so faulty ones do not cost the model.
    void add_loose(const Statement& statement, ObjShape shape) {
        const auto index_in = [](std::string_view word, size_t known) {
            const int index = integer_in(word.substr(0, word.find('/'))).value_or(0);
            return index < 0 ? static_cast<int>(known) + index : index - 1;
        };
        loose_lines_[file_.corners.size()] = statement.line;
        begin_face(shape, std::max<size_t>(statement.words.size(), 1));
        if (statement.words.empty()) file_.corners.emplace_back();
        for (const std::string_view word : statement.words) {
            const size_t slash = word.find('/');
            file_.corners.push_back(
                {index_in(word, vertices_.size()), slash == std::string_view::npos
                                                       ? ObjCorner::missing
                                                       : index_in(word.substr(slash + 1), file_.uvs.size())});
        }
    }

    void drop_faulty_loose() {
        const auto is_known = [&](const ObjCorner& it) {
            return it.position >= 0 && it.position < std::ssize(vertices_);
        };
        for (ObjPart& part : file_.parts) {
            if (part.shape == ObjShape::polygons) continue;
            std::erase_if(part.faces, [&](const ObjFace& face) {
                const bool is_whole = part.shape == ObjShape::points || face.corner_count > 1;
                if (is_whole && std::ranges::all_of(file_.corners_of(face), is_known)) return false;
                const size_t line = loose_lines_.at(face.first_corner);
                size_t& first = file_.left_out.try_emplace("lines and points that lack a vertex", line).first->second;
                first = std::min(first, line);
                return true;
            });
        }
        std::erase_if(file_.parts, [](const ObjPart& part) { return part.faces.empty(); });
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
        begin_face(ObjShape::polygons, face.words.size());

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
        ObjCorner corner{positions_.resolve(take_index(), vertices_.size(), line)};
        if (const std::string_view uv = take_index(); !uv.empty()) corner.uv = uvs_.resolve(uv, file_.uvs.size(), line);
        if (const std::string_view normal = take_index(); !normal.empty())
            corner.normal = normals_.resolve(normal, file_.normals.size(), line);
        if (text.find_first_not_of('/') != std::string_view::npos) throw Error("a corner has at most three numbers");
        return corner;
    }

    ObjFile file_;
    std::vector<Vec3d> vertices_;
    References positions_{"vertex", false}, uvs_{"texture coordinate", true}, normals_{"normal", true};
    std::map<size_t, size_t> loose_lines_;  ///< Where each `l` and `p` is written, by its first corner.
    std::optional<std::pair<std::string, size_t>> first_unknown_;  ///< With its line.
    size_t colored_vertices_ = 0;
    std::string name_, material_;
    size_t material_line_ = 0;
    std::map<std::pair<std::string, ObjShape>, size_t> part_by_material_;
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
