// Pages that need no other file: data as JSON, and a script that builds all that is seen from it. So no user's text
// is ever part of the markup.
#pragma once

#include <tessera/core/image.h>
#include <tessera/raster/state.h>

#include "golden/output/json_values.h"

namespace tessera {

enum class Page { report, inspector };
std::string page_html(Page page, const OrderedJson& data);
/// The data of such a page. It is null for any other text.
OrderedJson page_data(std::string_view html);

/// A rectangle of an image's stored values, as viewer.js's `decodePixels` reads them.
OrderedJson page_pixels(const Image& image, const Rect& rect);
inline OrderedJson page_pixels(const Image& image) { return page_pixels(image, {0, 0, image.width(), image.height()}); }

}  // namespace tessera
