// Reads ShaderLab's words one by one. There is no list of tokens, since attributes and programs are raw text.
#pragma once

#include "scenes/shaders/unity/shaderlab.h"

namespace tessera::unity {

class Scanner {
public:
    Scanner(std::string_view text, std::string file, WarningHandler warn = {});

    /// Of what comes next.
    Place place() const;
    [[noreturn]] void fail(const std::string& cause) const { throw Error(place(), cause); }
    /// Fails with what was expected, and what was found.
    [[noreturn]] void fail_for(std::string_view expected) const;
    void warn(const std::string& cause) const;

    bool at_end() const { return rest_.empty(); }
    bool sees(char symbol) const { return rest_.starts_with(symbol); }
    bool sees_number() const;
    /// The next word in lower case, or nothing if something else comes next.
    std::string next_word() const;

    // Each `take` moves on only if it finds what it is given. Words are in lower case.
    bool take(char symbol);
    bool take(std::string_view word);

    // Each of these fails unless it finds its kind.
    void expect(char symbol);
    std::string word(std::string_view expected);
    std::string quoted(std::string_view expected);
    float number();
    /// `[_Name]`, if that comes next.
    std::optional<std::string> property();
    /// `(x, y, z, w)`, a number or a property.
    LabOperand operand();
    /// All up to the next `]`, outside parentheses.
    std::string_view rest_of_attribute();
    /// A block such as CGPROGRAM, if one comes next whose word ends in `suffix`.
    std::optional<LabCode> code(std::string_view suffix);

    /// Calls `read` for each entry between braces.
    void block(const std::function<void()>& read);
    void skip_block();
    /// Moves on by one word, string or symbol.
    void skip();

private:
    size_t word_length() const;
    /// Also passes the spaces and comments that follow.
    void advance(size_t length);
    void count_lines(size_t length);

    std::string_view rest_;
    std::string file_;
    WarningHandler warn_;
    int line_ = 1, depth_ = 0;
};

/// Reads one command of render state, if one comes next.
bool read_state_command(Scanner& in, PassState& state);
/// The same for the commands of a pass without a program.
bool read_fixed_function_command(Scanner& in, FixedFunction& fixed);

}  // namespace tessera::unity
