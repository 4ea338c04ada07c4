// A canvas that zooms and pans.
/* global element, button */
/* exported View, Pane */

/** Where one or more panes look. It is in fractions of the image, so it also suits an image of another size. */
class View {
    constructor() {
        this.u = 0.5;
        this.v = 0.5;
        /** How wide the whole image is on the page. With 0 it fits the pane. */
        this.span = 0;
        /** @type {Pane[]} */
        this.panes = [];
        this.onMove = () => {};
    }

    moveTo(u = 0.5, v = 0.5, span = 0) {
        [this.u, this.v] = [u, v].map((value) => span > 0 ? Math.min(Math.max(value, 0), 1) : 0.5);
        this.span = span;
        for (const pane of this.panes) pane.draw();
        this.onMove();
    }
}

/** Shows an image, or two with a split between them. Dragging pans, the wheel zooms, and a double click fits. */
class Pane {
    /**
     * @param {View} view
     * @param {{onHover: (x: number, y: number) => void, onClick?: (x: number, y: number) => void, scrolls?: boolean}} use
     *     In a page that `scrolls`, the wheel zooms only with Ctrl, which is also what a pinch sends.
     */
    constructor(view, use) {
        this.view = view;
        this.use = use;
        this.canvas = element("canvas");
        /** @type {HTMLCanvasElement[]} */
        this.images = [];
        this.split = 0.5;
        /** @type {number[]} A pixel to outline. */
        this.marked = [];
        /** @type {{offsetX: number, offsetY: number}|undefined} Where the pointer is, while it is over the canvas. */
        this.pointer = undefined;
        this.dragged = 0;
        view.panes.push(this);
        new ResizeObserver(() => this.draw()).observe(this.canvas);

        this.canvas.addEventListener("wheel", (event) => this.onWheel(event));
        this.canvas.addEventListener("pointermove", (event) => this.onPointerMove(event));
        this.canvas.addEventListener("pointerdown", () => this.dragged = 0);
        this.canvas.addEventListener("pointerleave", () => this.pointer = undefined);
        this.canvas.addEventListener("dblclick", () => view.moveTo());
        this.canvas.addEventListener("click", (event) => {
            if (this.dragged < 4 && this.images.length > 0) use.onClick?.(...this.pixelUnder(event));
        });
    }

    zoomButtons() {
        return [button("Zoom in", () => this.zoomBy(2)), button("Zoom out", () => this.zoomBy(0.5)), button("Fit", () => this.view.moveTo())];
    }

    /** @param {WheelEvent} event */
    onWheel(event) {
        if (this.use.scrolls && !event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        // A mouse's notch is about 120 pixels, and doubles the size. A trackpad sends many small steps, and a pinch smaller ones.
        const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40);
        this.zoomBy(2 ** Math.min(Math.max(-pixels / (event.ctrlKey ? 60 : 120), -1), 1), this.pointAt(event));
    }

    /** @param {PointerEvent} event */
    onPointerMove(event) {
        const from = this.pointer;
        this.pointer = {offsetX: event.offsetX, offsetY: event.offsetY};
        if (event.buttons !== 0 && from) {
            const [before, now] = [from, event].map((place) => this.pointAt(place));
            this.dragged += Math.hypot(event.offsetX - from.offsetX, event.offsetY - from.offsetY);
            this.view.moveTo(this.view.u + before[0] - now[0], this.view.v + before[1] - now[1], this.view.span);
        }
        this.tellHover();
    }

    tellHover() {
        if (this.pointer && this.images.length > 0) this.use.onHover(...this.pixelUnder(this.pointer));
    }

    /** The image's size in its own pixels, the span with which it fits, and its size on the page. */
    measures() {
        const {width, height} = this.images[0] || {width: 1, height: 1};
        const fitting = Math.min(this.canvas.clientWidth, this.canvas.clientHeight * width / height);
        const wide = this.view.span || fitting;
        return {width, height, fitting, wide, tall: wide * height / width};
    }

    /** @param {{offsetX: number, offsetY: number}} place */
    pointAt({offsetX, offsetY}) {
        const {wide, tall} = this.measures();
        return [this.view.u + (offsetX - this.canvas.clientWidth / 2) / wide, this.view.v + (offsetY - this.canvas.clientHeight / 2) / tall];
    }

    /**
     * @param {{offsetX: number, offsetY: number}} place
     * @returns {[number, number]}
     */
    pixelUnder(place) {
        const [u, v] = this.pointAt(place), {width, height} = this.measures();
        return [Math.floor(u * width), Math.floor(v * height)];
    }

    /**
     * The image never gets smaller than fits.
     * @param {number} factor
     * @param {number[]} still The point that stays where it is.
     */
    zoomBy(factor, still = [this.view.u, this.view.v]) {
        const {width, fitting, wide} = this.measures(), span = Math.min(wide * factor, 128 * width);
        const [u, v] = [this.view.u, this.view.v].map((middle, axis) => still[axis] + (middle - still[axis]) * wide / span);
        this.view.moveTo(u, v, span > fitting ? span : 0);
    }

    /** @param {number[]} pixel */
    lookClosely([x, y]) {
        const {width, height} = this.measures();
        this.view.moveTo((x + 0.5) / width, (y + 0.5) / height, 20 * width);
    }

    draw() {
        // From here on all is in the screen's own pixels, of which the page's may have several.
        const width = this.canvas.width = Math.round(this.canvas.clientWidth * devicePixelRatio);
        const height = this.canvas.height = Math.round(this.canvas.clientHeight * devicePixelRatio);
        const context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
        const own = this.measures(), scale = own.wide * devicePixelRatio / own.width;
        this.tellHover(); // Another pixel may now lie under a pointer that has not moved.
        const left = Math.round(width / 2 - this.view.u * own.width * scale), top = Math.round(height / 2 - this.view.v * own.height * scale);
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
        if (this.marked.length === 0 || this.images.length === 0) return;
        const margin = Math.max(2 * devicePixelRatio, (10 * devicePixelRatio - scale) / 2);
        context.strokeStyle = "#ff40ff";
        context.lineWidth = 2 * devicePixelRatio;
        context.strokeRect(left + this.marked[0] * scale - margin, top + this.marked[1] * scale - margin, scale + 2 * margin, scale + 2 * margin);
    }
}
