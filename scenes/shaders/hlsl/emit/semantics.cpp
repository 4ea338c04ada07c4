#include "scenes/shaders/hlsl/emit/semantics.h"

#include <charconv>

namespace tessera::hlsl {
namespace {

constexpr size_t most_slots_of_port = 256;

class SlotFinder {
public:
    explicit SlotFinder(Types& types) : types_(types) {}

    std::vector<Slot> slots;

    /// The outermost semantic holds for all that lies within. `next` is the one that it has come to.
    void add(const Port& port, const std::string& name, syntax::Modifiers modifiers, Semantic* next) {
        const Type& type = *port.type;
        Semantic own = Semantic::of(port.semantic);
        if (next == nullptr && !port.semantic.empty()) next = &own;
        modifiers.words.insert(modifiers.words.end(), port.modifiers.words.begin(), port.modifiers.words.end());
        if (type.is_object()) ++first_;
        if (type.is_numeric()) {
            if (next == nullptr) fail(port.where, "`{}` needs a semantic, such as `: TEXCOORD0`", name);
            return add_numbers(port, name, modifiers, *next);
        }
        for (uint32_t index = 0; index < type.count; ++index) {
            if (type.kind == Type::Kind::array) {
                add(port.element(), fmt::format("{}[{}]", name, index), modifiers, next);
                continue;
            }
            const Member& member = type.members[index];
            const syntax::Variable& written = *member.syntax;
            add({member.name, written.semantic, member.type, member.is_row_major, written.type->modifiers,
                 written.name->where},
                fmt::format("{}.{}", name, member.name), modifiers, next);
        }
    }

private:
    void add_numbers(const Port& port, const std::string& name, const syntax::Modifiers& modifiers, Semantic& next) {
        const Type& type = *port.type;
        const bool has_rows = !type.is_matrix() || port.is_row_major;
        const uint32_t lines = has_rows ? type.rows : type.columns, length = type.components / lines;
        for (uint32_t line = 0; line < lines; ++line, ++next.index) {
            if (slots.size() == most_slots_of_port)
                fail(port.where, "`{}` takes more than {} semantics", name, most_slots_of_port);
            Words components;
            for (uint32_t i = 0; i < length; ++i)
                components.push_back(first_ + (has_rows ? line * length + i : i * lines + line));
            slots.push_back({next, lines > 1 ? fmt::format("{}[{}]", name, line) : name,
                             types_.numbers(type.scalar, length), components, modifiers, port.where});
        }
        first_ += type.components;
    }

    Types& types_;
    uint32_t first_ = 0;
};

}  // namespace

Semantic Semantic::of(std::string_view text) {
    const size_t digits = text.find_last_not_of("0123456789") + 1;
    Semantic semantic{std::string(text.substr(0, digits))};
    std::ranges::transform(semantic.name, semantic.name.begin(),
                           [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
    std::from_chars(text.data() + digits, text.data() + text.size(), semantic.index);
    return semantic;
}

std::string Semantic::text() const { return index == 0 && name != "TEXCOORD" ? name : name + std::to_string(index); }

Port Port::of(const Variable& parameter) {
    return {parameter.name,         parameter.syntax->semantic,        parameter.type,
            parameter.is_row_major, parameter.syntax->type->modifiers, parameter.where};
}

Port Port::result_of(const Function& function) {
    return {function.name(),       function.syntax->semantic,          function.result,
            function.is_row_major, function.syntax->result->modifiers, function.where()};
}

std::vector<Slot> slots_of(Types& types, const Port& port) {
    SlotFinder finder(types);
    finder.add(port, std::string(port.name), {}, nullptr);
    return std::move(finder.slots);
}

}  // namespace tessera::hlsl
