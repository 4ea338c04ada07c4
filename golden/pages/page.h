// Pages that need no other file: data as JSON, and a script that builds all that is seen from it. So no user's text
// is ever part of the markup.
#pragma once

#include <tessera/core/image.h>

#include "golden/output/json_values.h"

namespace tessera {

enum class Page { report, inspector };
std::string page_html(Page page, const OrderedJson& data);
/// The data of such a page. It is null for any other text.
OrderedJson page_data(std::string_view html);

/// An image's stored values, as pixels.js's `decodePixels` reads them.
OrderedJson page_pixels(const Image& image);

}  // namespace tessera
