// JUnit's XML, in the form that Ant writes and CI servers read.
#include <tessera/golden/test_run.h>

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

std::string test_case(const TestResult& result) {
    std::string xml = fmt::format(R"(    <testcase classname="tessera" name="{}" time="{:.3f}")", xml_text(result.name),
                                  result.seconds);
    if (result.outcome != TestResult::Outcome::failed) return xml + "/>\n";
    xml += fmt::format(">\n      <failure message=\"{}\">{}</failure>\n",
                       xml_text(result.detail.substr(0, result.detail.find('\n'))), xml_text(result.detail));
    std::string attachments;
    for (const FailedImage& image : result.failed_images) {
        for (const auto& file : {image.diff, image.actual}) {
            if (!file.empty()) attachments += "[[ATTACHMENT|" + file.string() + "]]\n";
        }
    }
    if (!attachments.empty()) xml += "      <system-out>" + xml_text(attachments) + "</system-out>\n";
    return xml + "    </testcase>\n";
}

}  // namespace

void write_junit(const TestRun& run, const std::filesystem::path& file) {
    std::string cases;
    double seconds = 0;
    for (const TestResult& result : run.results) {
        cases += test_case(result);
        seconds += result.seconds;
    }
    const std::string counts = fmt::format(R"(name="tessera" tests="{}" failures="{}" errors="0" time="{:.3f}")",
                                           run.results.size(), run.count(TestResult::Outcome::failed), seconds);
    write_file_and_folders(file, fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  "
                                             "<testsuite {0}>\n{1}  </testsuite>\n</testsuites>\n",
                                             counts, cases));
}

}  // namespace tessera
