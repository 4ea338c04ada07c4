// How the report shows one image that is not its golden.
/* global element, button, commandBox, LookControls, decodePixels, toCanvas, pixelAt, valueText, plainLook, fittedLook, View, Pane */
/* exported failureFigure */

/**
 * @typedef {{name: string, accept?: string, refusal?: string, file: string, worst?: number[], expected?: EncodedPixels,
 *            actual?: EncodedPixels, diff?: EncodedPixels}} FailedImage
 */

/** A close look, which starts at the worst pixel: split by a slider, flickering, or as the diff. */
class CloseLook {
    /**
     * @param {Map<string, HTMLCanvasElement>} pictures
     * @param {number[]} worst
     * @param {(x: number, y: number) => void} onHover
     */
    constructor(pictures, worst, onHover) {
        this.pictures = pictures;
        this.pane = new Pane(new View(), {onHover, scrolls: true});
        this.pane.marked = worst;
        this.mode = "Slider";
        this.showsActual = false;
        this.slider = element("input", {"type": "range", "value": "40", "aria-label": "Split"});
        this.slider.addEventListener("input", () => this.draw());
        this.caption = element("span", {class: "dim"});
        this.modes = ["Slider", "Flicker", "Diff"].map((label) => button(label, () => {
            this.mode = label;
            this.draw();
        }));
        this.toWorst = () => {
            this.pane.lookClosely(worst);
            onHover(worst[0], worst[1]);
        };
        const bar = element("div", {class: "bar"}, ...this.modes, this.slider, ...this.pane.zoomButtons(), button("Worst pixel", this.toWorst), this.caption);
        this.element = element("div", {class: "close"}, bar, this.pane.canvas);
        const flicker = setInterval(() => {
            if (!this.element.isConnected) clearInterval(flicker);
            this.showsActual = !this.showsActual;
            if (this.mode === "Flicker") this.draw();
        }, 400);
    }

    draw() {
        const flickered = this.showsActual ? "actual" : "expected";
        const names = this.mode === "Slider" ? ["expected", "actual"] : [this.mode === "Diff" ? "diff" : flickered];
        this.pane.images = names.map((name) => /** @type {HTMLCanvasElement} */ (this.pictures.get(name)));
        this.pane.split = Number(this.slider.value) / 100;
        this.caption.textContent = names.join(" | ");
        this.slider.disabled = this.mode !== "Slider";
        for (const it of this.modes) it.setAttribute("aria-pressed", `${it.textContent === this.mode}`);
        this.pane.draw();
    }
}

/**
 * @param {FailedImage} image
 * @param {HTMLElement} holder
 */
async function showPictures(image, holder) {
    /** @type {Map<string, Pixels>} */
    const pixels = new Map();
    for (const [name, encoded] of Object.entries({expected: image.expected, actual: image.actual, diff: image.diff})) {
        if (encoded) pixels.set(name, await decodePixels(encoded));
    }
    const compared = [...pixels].filter(([name]) => name !== "diff"), images = compared.map(([, its]) => its);
    const values = element("output"), unit = {floats: images.some((its) => its.floats), kind: images[0].kind};
    /** @type {(x: number, y: number) => void} */
    const showValues = (x, y) => {
        const found = images.map((its) => pixelAt(its, x, y)), texts = compared.map(([name], i) => `${name} ${valueText(found[i], unit)}`);
        // The message above gives a colour's difference in 255ths, for floats too.
        if (["encoded", "light"].includes(unit.kind) && found.length === 2 && found.every((pixel) => pixel.length > 0)) {
            const most = Math.max(...found[0].map((value, c) => Math.abs(value - (found[1][c] ?? value))));
            texts.push(`difference ${Number((255 * most).toPrecision(4))} of 255`);
        }
        values.textContent = [`at ${x},${y}`, ...texts].join("     ");
    };

    const together = new View(), pictures = new Map();
    const panes = new Map([...pixels.keys()].map((name) => [name, new Pane(together, {onHover: showValues, scrolls: true})]));
    const close = image.worst && pixels.has("diff") ? new CloseLook(pictures, image.worst, showValues) : undefined;
    /** @type {(look: Look) => void} */
    const paint = (look) => {
        for (const [name, its] of pixels) {
            pictures.set(name, toCanvas(its, name === "diff" ? plainLook(its) : look));
            Object.assign(/** @type {Pane} */ (panes.get(name)), {images: [pictures.get(name)]}).draw();
        }
        close?.draw();
    };
    const controls = new LookControls(() => images, paint), plain = {...plainLook(images[0]), channel: "rgba"};
    // Depths lie close together, and would all look white.
    controls.show(["depth", "stencil"].includes(unit.kind) ? fittedLook(plain, images) : plain);
    controls.element.append(...together.panes[0].zoomButtons());

    const figures = [...panes].map(([name, pane]) => element("figure", {}, element("figcaption", {}, name), pane.canvas));
    holder.replaceChildren(controls.element, element("div", {class: "panes"}, ...figures), ...(close ? [close.element] : []), values);
    paint(controls.look());
    close?.toWorst();
}

/** @param {FailedImage} image */
function failureFigure(image) {
    const holder = element("div", {}, element("span", {class: "dim"}, image.file));
    // A scene may have many, so each is decoded when it comes into sight.
    const observer = new IntersectionObserver((entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        showPictures(image, holder);
    }, {rootMargin: "600px"});
    if (image.actual) observer.observe(holder);
    return element("section", {}, element("h3", {}, image.name), holder,
        image.accept ? commandBox(`If the actual image is right, this makes it the golden ${image.name}:`, image.accept) :
            element("pre", {class: "dim"}, `${image.name} cannot be accepted: ${image.refusal}`));
}
