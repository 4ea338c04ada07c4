#include <tessera/core/image_file.h>
#include <tessera/golden/test_run.h>

#include "core/support/file.h"
#include "golden/pages/page.h"

namespace tessera {

void write_report(const TestRun& run, const std::vector<std::string>& command, const std::filesystem::path& file) {
    // Past this a browser would struggle, so further failures only name their files.
    constexpr size_t most_image_bytes = size_t{128} << 20;
    size_t image_bytes = 0;
    const auto describe = [&](const FailedImage& image) {
        OrderedJson entry{
            {"name", image.name}, {"accept", accept_command(command, {&image, 1})}, {"file", image.actual.string()}};
        if (image.worst_pixel) entry["worst"] = json_of(*image.worst_pixel);
        if (image_bytes > most_image_bytes) return entry;
        for (const auto& [key, path] :
             {std::pair{"expected", image.expected}, {"actual", image.actual}, {"diff", image.diff}}) {
            if (path.empty()) continue;
            entry[key] = page_pixels(load_image(path));
            image_bytes += entry[key]["png"].get_ref<const std::string&>().size();
        }
        return entry;
    };

    OrderedJson results = OrderedJson::array();
    for (const TestResult& result : run.results) {
        constexpr const char* outcomes[] = {"passed", "failed", "updated"};
        OrderedJson images = OrderedJson::array();
        for (const FailedImage& image : result.failed_images) images.push_back(describe(image));
        results.push_back({{"name", result.name},
                           {"outcome", outcomes[static_cast<int>(result.outcome)]},
                           {"detail", result.detail},
                           {"images", std::move(images)}});
    }
    write_file_and_folders(file, page_html(Page::report, {{"results", std::move(results)}, {"orphans", run.orphans}}));
}

}  // namespace tessera
