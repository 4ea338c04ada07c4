// JUnit's XML, in the form that Ant writes and CI servers read.
#include "golden/runner/junit.h"

#include <fstream>

#include "core/support/file.h"
#include "golden/output/json_values.h"

namespace tessera {
namespace {

/// XML must be valid UTF-8, and has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string xml_text(const std::string& bytes) {
    const std::string text = OrderedJson::parse(json_text(bytes));
    std::string escaped;
    for (size_t i = 0; i < text.size(); ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (text.compare(i, 3, "\uFFFE") == 0 || text.compare(i, 3, "\uFFFF") == 0) {
            escaped += "\uFFFD";
            i += 2;
        } else if (std::string_view("<>&\"\n\r\t").find(text[i]) != std::string_view::npos) {
            escaped += fmt::format("&#{};", int{byte});
        } else {
            escaped += byte < ' ' ? "\uFFFD" : std::string(1, text[i]);
        }
    }
    return escaped;
}

constexpr std::string_view junit_opening = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tessera\" ";

std::string test_case(const std::string& name, double seconds, const std::string& contents) {
    const std::string tag =
        fmt::format(R"(    <testcase classname="tessera" name="{}" time="{:.3f}")", xml_text(name), seconds);
    return contents.empty() ? tag + "/>\n" : tag + ">\n" + contents + "    </testcase>\n";
}

/// A failure or an error. Its first line is the message.
std::string verdict(const char* tag, const std::string& text) {
    return fmt::format("      <{0} message=\"{1}\">{2}</{0}>\n", tag, xml_text(text.substr(0, text.find('\n'))),
                       xml_text(text));
}

std::string stream_text(const char* tag, const std::string& text) {
    return text.empty() ? "" : fmt::format("      <{0}>{1}</{0}>\n", tag, xml_text(text));
}

std::string test_case(const TestResult& result) {
    std::string attachments, warnings;
    for (const Mismatch& mismatch : result.mismatches) {
        for (const auto& file : {mismatch.diff, mismatch.actual}) {
            if (!file.empty()) attachments += "[[ATTACHMENT|" + file.string() + "]]\n";
        }
    }
    for (const std::string& warning : result.warnings) warnings += "warning: " + warning + '\n';
    return test_case(result.name, result.seconds,
                     (result.outcome == TestResult::Outcome::failed ? verdict("failure", result.detail) : "") +
                         stream_text("system-out", attachments) + stream_text("system-err", warnings));
}

}  // namespace

void write_junit(const TestRun& run, const TestOptions& options) {
    std::vector<std::string> cases;
    double seconds = 0;
    for (const TestResult& result : run.results) {
        cases.push_back(test_case(result));
        seconds += result.seconds;
    }
    for (const std::string& fault : run.selection_faults)
        cases.push_back(test_case(fault, 0, verdict("failure", fault)));
    if (!run.error.empty()) cases.push_back(test_case("the run", 0, verdict("error", run.error)));
    // Jenkins takes a file without any test case for a failure.
    const bool is_empty = cases.empty();
    if (is_empty) {
        cases.push_back(test_case(fmt::format("shard {}/{}", options.shard, options.shard_count), 0,
                                  "      <skipped message=\"no scene falls into this shard\"/>\n"));
    }
    const std::string counts =
        fmt::format(R"(tests="{}" failures="{}" errors="{:d}" time="{:.3f}")", cases.size(),
                    run.count(TestResult::Outcome::failed) + run.selection_faults.size(), !run.error.empty(), seconds);
    write_file_and_folders(
        options.outputs.junit_file,
        fmt::format("{0}{1}>\n  <testsuite name=\"tessera\" {1} skipped=\"{2:d}\">\n{3}  </testsuite>\n</testsuites>\n",
                    junit_opening, counts, is_empty, fmt::join(cases, "")));
}

bool is_earlier_junit(const std::filesystem::path& file) {
    std::error_code ignored;
    // What a standard stream is redirected to can only be added to.
    if (!is_regular_file(file, ignored) || equivalent(file, "/dev/stdout", ignored)) return false;
    std::string start(junit_opening.size(), '\0');
    std::ifstream(file).read(start.data(), std::ssize(start));
    return start == junit_opening;
}

}  // namespace tessera
