// What the report and the frame debugger share: decoding pixels, and a canvas that zooms and pans.
"use strict";
/* exported element, pageData, decodePixels, toCanvas, valueText, View, Pane */

/** @typedef {{x: number, y: number, width: number, height: number, floats: boolean, png: string}} EncodedPixels */
/** @typedef {{width: number, height: number, floats: boolean, values: Float32Array}} Pixels */

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Object<string, string>} attributes
 * @param {(Node|string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
}

/** @returns {any} */
function pageData() {
    return JSON.parse(/** @type {HTMLElement} */ (document.getElementById("data")).textContent || "");
}

/**
 * Reads a PNG as Tessera writes it: one chunk of RGBA data, with the Sub filter on every row.
 * @param {EncodedPixels} encoded
 * @returns {Promise<Pixels>}
 */
async function decodePixels({width, height, floats, png}) {
    const text = atob(png.slice(png.indexOf(",") + 1));
    const file = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
    const dataAt = 41, length = new DataView(file.buffer).getUint32(dataAt - 8);
    const inflate = new (/** @type {any} */ (window).DecompressionStream)("deflate");
    const stream = /** @type {any} */ (new Blob([file.subarray(dataAt, dataAt + length)]).stream()).pipeThrough(inflate);
    const rows = new Uint8Array(await new Response(stream).arrayBuffer());

    const planes = floats ? 4 : 1, channels = 4 * width;
    const values = new Float32Array(channels * height), bytes = new Uint8Array(values.buffer);
    for (let row = 0; row < height * planes; ++row) {
        const start = row * (channels + 1) + 1, first = Math.floor(row / planes) * channels;
        for (let i = 0; i < channels; ++i) {
            if (i >= 4) rows[start + i] += rows[start + i - 4];
            if (floats) bytes[4 * (first + i) + row % 4] = rows[start + i];
            else values[first + i] = rows[start + i] / 255;
        }
    }
    return {width, height, floats, values};
}

/**
 * NaN and infinity show as magenta.
 * @param {Pixels} pixels
 * @param {{channel?: string, low?: number, high?: number}} look `channel` is rgba, rgb or one letter of those.
 * @returns {HTMLCanvasElement}
 */
function toCanvas({width, height, values}, {channel = "rgba", low = 0, high = 1} = {}) {
    const image = new ImageData(width, height);
    const sources = [0, 1, 2].map((c) => channel.length === 1 ? "rgba".indexOf(channel) : c);
    for (let i = 0; i < values.length; i += 4) {
        const finite = Number.isFinite(values[i + sources[0]] + values[i + sources[1]] + values[i + sources[2]]);
        for (let c = 0; c < 3; ++c) {
            image.data[i + c] = 255 * (finite ? (values[i + sources[c]] - low) / (high - low) : 1 - c % 2);
        }
        image.data[i + 3] = channel === "rgba" && finite ? 255 * values[i + 3] : 255;
    }
    const canvas = element("canvas", {width: `${width}`, height: `${height}`});
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")).putImageData(image, 0, 0);
    return canvas;
}

/**
 * @param {Pixels} pixels
 * @param {number} x
 * @param {number} y
 * @returns {string}
 */
function valueText({width, height, floats, values}, x, y) {
    if (x < 0 || y < 0 || x >= width || y >= height) return "outside";
    const pixel = Array.from(values.subarray(4 * (y * width + x), 4 * (y * width + x + 1)));
    return pixel.map((value) => floats ? Number(value.toPrecision(8)) : Math.round(value * 255)).join(" ");
}

/** Where one or more panes look: the point in their middle, and how large a pixel is. A zoom of 0 fits the image. */
class View {
    constructor(x = 0, y = 0, zoom = 0) {
        this.x = x;
        this.y = y;
        this.zoom = zoom;
        /** @type {Pane[]} */
        this.panes = [];
    }

    draw() {
        for (const pane of this.panes) pane.draw();
    }
}

/** A canvas that shows an image, or two with a split between them. The wheel zooms, and dragging pans. */
class Pane {
    /**
     * @param {View} view
     * @param {(x: number, y: number) => void} onHover
     */
    constructor(view, onHover) {
        this.view = view;
        this.canvas = element("canvas");
        /** @type {HTMLCanvasElement[]} */
        this.images = [];
        this.split = 0.5;
        /** @type {number[]} A pixel to outline. */
        this.marked = [];
        this.onHover = onHover;
        /** @type {{offsetX: number, offsetY: number}|undefined} Where the pointer is, while it is over the canvas. */
        this.pointer = undefined;
        view.panes.push(this);
        new ResizeObserver(() => this.draw()).observe(this.canvas);

        this.canvas.addEventListener("wheel", (event) => {
            event.preventDefault();
            this.zoomBy(event.deltaY < 0 ? 2 : 0.5, this.pointAt(event));
        });
        this.canvas.addEventListener("pointermove", (event) => {
            if (event.buttons !== 0) {
                view.zoom = this.scale();
                view.x -= event.movementX / view.zoom;
                view.y -= event.movementY / view.zoom;
                view.draw();
            }
            this.pointer = {offsetX: event.offsetX, offsetY: event.offsetY};
            this.tellHover();
        });
        this.canvas.addEventListener("pointerleave", () => {
            this.pointer = undefined;
        });
    }

    tellHover() {
        if (!this.pointer) return;
        const [x, y] = this.pointAt(this.pointer);
        this.onHover(Math.floor(x), Math.floor(y));
    }

    scale() {
        if (this.view.zoom > 0 || this.images.length === 0) return this.view.zoom || 1;
        const {width, height} = this.images[0];
        this.view.x = width / 2;
        this.view.y = height / 2;
        return Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    }

    /** @param {{offsetX: number, offsetY: number}} event */
    pointAt(event) {
        const scale = this.scale();
        return [this.view.x + (event.offsetX - this.canvas.clientWidth / 2) / scale,
            this.view.y + (event.offsetY - this.canvas.clientHeight / 2) / scale];
    }

    /**
     * @param {number} factor
     * @param {number[]} still The point that stays where it is.
     */
    zoomBy(factor, still = [this.view.x, this.view.y]) {
        const view = this.view, before = this.scale();
        view.zoom = Math.min(Math.max(before * factor, 1 / 64), 128);
        view.x = still[0] + (view.x - still[0]) * before / view.zoom;
        view.y = still[1] + (view.y - still[1]) * before / view.zoom;
        view.draw();
    }

    draw() {
        const width = this.canvas.width = this.canvas.clientWidth, height = this.canvas.height = this.canvas.clientHeight;
        const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
        const scale = this.scale();
        this.tellHover(); // Another pixel may now lie under a pointer that has not moved.
        const left = Math.round(width / 2 - this.view.x * scale), top = Math.round(height / 2 - this.view.y * scale);
        context.imageSmoothingEnabled = scale < 1;
        this.images.forEach((image, index) => {
            context.save();
            context.beginPath();
            context.rect(index * this.split * width, 0, width, height);
            context.clip();
            context.fillStyle = "#3a3f49";
            context.fillRect(left, top, image.width * scale, image.height * scale);
            context.drawImage(image, left, top, image.width * scale, image.height * scale);
            context.restore();
        });
        context.fillStyle = "#fff";
        if (this.images.length > 1) context.fillRect(Math.round(this.split * width), 0, 1, height);
        if (this.marked.length === 0 || scale < 4) return;
        context.strokeStyle = "#ff40ff";
        context.lineWidth = 2;
        context.strokeRect(left + this.marked[0] * scale - 2, top + this.marked[1] * scale - 2, scale + 4, scale + 4);
    }
}
