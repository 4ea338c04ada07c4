// Stored values: decoding them, and showing them as a picture or as text.
/* exported decodePixels, toCanvas, pixelAt, valueText, plainLook, fittedLook */

/**
 * `floats` is false for 8 bits a channel, and those values are in 0..1 here too. `light` is colour that is not encoded.
 * @typedef {"encoded"|"light"|"numbers"|"depth"|"stencil"|"count"} Kind
 * @typedef {{width: number, height: number, floats: boolean, channels: number, kind: Kind}} Shape
 * @typedef {Shape & {x: number, y: number, png: string}} EncodedPixels
 * @typedef {Shape & {values: Float32Array}} Pixels
 * @typedef {{channel: string, low: number, high: number, srgb: boolean}} Look `channel` is rgba, rgb or one letter.
 */

/**
 * Reads a PNG as Tessera writes it: one chunk of RGBA data, with the Sub filter on every row.
 * @param {EncodedPixels} encoded
 * @returns {Promise<Pixels>}
 */
async function decodePixels({width, height, floats, channels, kind, png}) {
    const text = atob(png.slice(png.indexOf(",") + 1));
    const file = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const dataAt = 41, length = new DataView(file.buffer).getUint32(dataAt - 8);
    const inflate = new (/** @type {any} */ (window).DecompressionStream)("deflate");
    const stream = /** @type {any} */ (new Blob([file.subarray(dataAt, dataAt + length)]).stream()).pipeThrough(inflate);
    const rows = new Uint8Array(await new Response(stream).arrayBuffer());

    const planes = floats ? 4 : 1, perRow = 4 * width;
    const values = new Float32Array(perRow * height), bytes = new Uint8Array(values.buffer);
    for (let row = 0; row < height * planes; ++row) {
        const start = row * (perRow + 1) + 1, first = Math.floor(row / planes) * perRow;
        for (let i = 0; i < perRow; ++i) {
            if (i >= 4) rows[start + i] += rows[start + i - 4];
            if (floats) bytes[4 * (first + i) + row % 4] = rows[start + i];
            else values[first + i] = rows[start + i] / 255;
        }
    }
    return {width, height, floats, channels, kind, values};
}

/**
 * @param {Shape} shape
 * @returns {Look}
 */
function plainLook({kind}) {
    return {channel: "rgb", low: 0, high: 1, srgb: kind === "light"};
}

/**
 * The same look, with the range that the finite values of these images have.
 * @param {Look} look
 * @param {Pixels[]} images
 * @returns {Look}
 */
function fittedLook(look, images) {
    let low = Infinity, high = -Infinity;
    for (const {values, channels} of images) {
        const shown = [..."rgba"].map((letter, c) => look.channel === letter || (look.channel.length > 1 && c < Math.min(channels, 3)));
        values.forEach((value, i) => {
            if (!shown[i % 4] || !Number.isFinite(value)) return;
            low = Math.min(low, value);
            high = Math.max(high, value);
        });
    }
    if (low > high) return look;
    return {...look, low: Number(low.toPrecision(7)), high: Number((high > low ? high : low + 1).toPrecision(7))};
}

/**
 * Each colour stands for twice as many fragments as the one before it, from 0 and 1 up to 32, as in `--overdraw`.
 * @param {number} count
 */
function colorOfCount(count) {
    const ramp = [[0, 0, 0], [26, 26, 115], [26, 115, 230], [51, 191, 102], [255, 217, 26], [242, 38, 26], [255, 255, 255]];
    if (count < 1 || count >= 32) return ramp[count < 1 ? 0 : 6];
    const rung = 32 - Math.clz32(count), part = count / 2 ** (rung - 1) - 1;
    return ramp[rung].map((value, c) => value + (ramp[rung + 1][c] - value) * part);
}

/**
 * NaN and infinity show as magenta.
 * @param {Pixels} pixels
 * @param {Look} look
 * @returns {HTMLCanvasElement}
 */
function toCanvas({width, height, kind, values}, {channel, low, high, srgb}) {
    const image = new ImageData(width, height);
    const sources = [0, 1, 2].map((c) => channel.length === 1 ? "rgba".indexOf(channel) : c);
    /** @type {(value: number) => number} */
    const shown = (value) => !srgb ? value : value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
    for (let i = 0; i < values.length; i += 4) {
        const finite = Number.isFinite(values[i + sources[0]] + values[i + sources[1]] + values[i + sources[2]]);
        for (let c = 0; c < 3; ++c) {
            image.data[i + c] = 255 * (finite ? shown((values[i + sources[c]] - low) / (high - low)) : 1 - c % 2);
        }
        if (kind === "count") image.data.set(colorOfCount(values[i]), i);
        image.data[i + 3] = channel === "rgba" && finite ? 255 * values[i + 3] : 255;
    }
    const canvas = Object.assign(document.createElement("canvas"), {width, height});
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
    return canvas;
}

/**
 * The channels that the image has. There are none outside it.
 * @param {Pixels} pixels
 * @param {number} x
 * @param {number} y
 * @returns {number[]}
 */
function pixelAt({width, height, channels, values}, x, y) {
    const first = 4 * (y * width + x);
    return x < 0 || y < 0 || x >= width || y >= height ? [] : Array.from(values.subarray(first, first + channels));
}

/**
 * @param {number[]} pixel
 * @param {{floats: boolean, kind: Kind}} unit
 * @returns {string}
 */
function valueText(pixel, {floats, kind}) {
    if (pixel.length === 0) return "outside";
    if (kind === "count") return `${pixel[0]} ${pixel[0] === 1 ? "fragment" : "fragments"}`;
    const numbers = pixel.map((value) => floats ? Number(value.toPrecision(8)) : Math.round(value * 255)).join(" ");
    return floats || kind === "stencil" ? numbers : `${numbers} of 255`;
}
