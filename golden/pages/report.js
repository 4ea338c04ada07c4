// The report of `tessera test`: failures first.
/* global element, pageData, decodePixels, toCanvas, valueText, View, Pane */

/**
 * @typedef {{name: string, accept?: string, refusal?: string, file: string, worst?: number[], expected?: EncodedPixels,
 *            actual?: EncodedPixels, diff?: EncodedPixels}} FailedImage
 * @typedef {{name: string, outcome: string, detail: string, warnings: string[], images: FailedImage[]}} TestResult
 * @typedef {{shard: number, ended: string, errors: string[]}} Shard One run that has written to this page.
 */

/**
 * A close look, which starts at the worst pixel: split by a slider, flickering, or as the diff.
 * @param {Map<string, HTMLCanvasElement>} pictures
 * @param {number[]} worst
 * @param {(x: number, y: number) => void} onHover
 */
function closeLook(pictures, worst, onHover) {
    const pane = new Pane(new View(worst[0] + 0.5, worst[1] + 0.5, 20), onHover);
    pane.marked = worst;
    const slider = element("input", {"type": "range", "value": "40", "aria-label": "Split"});
    const caption = element("span", {class: "dim"});
    let mode = "Slider", showsActual = false;
    const draw = () => {
        const flickered = showsActual ? "actual" : "expected";
        const names = mode === "Slider" ? ["expected", "actual"] : [mode === "Diff" ? "diff" : flickered];
        pane.images = names.map((name) => /** @type {HTMLCanvasElement} */ (pictures.get(name)));
        pane.split = Number(slider.value) / 100;
        caption.textContent = names.join(" | ");
        slider.disabled = mode !== "Slider";
        for (const button of modes) button.setAttribute("aria-pressed", `${button.textContent === mode}`);
        pane.draw();
    };
    /** @type {(label: string, act: () => void) => HTMLButtonElement} */
    const button = (label, act) => {
        const made = element("button", {}, label);
        made.addEventListener("click", () => {
            act();
            draw();
        });
        return made;
    };
    const modes = ["Slider", "Flicker", "Diff"].map((label) => button(label, () => mode = label));
    const zooms = [button("Zoom in", () => pane.zoomBy(2)), button("Zoom out", () => pane.zoomBy(0.5)),
        button("Fit", () => pane.view.zoom = 0),
        button("Worst pixel", () => Object.assign(pane.view, {x: worst[0] + 0.5, y: worst[1] + 0.5, zoom: 20}))];
    slider.addEventListener("input", draw);
    setInterval(() => {
        showsActual = !showsActual;
        if (mode === "Flicker") draw();
    }, 400);
    draw();
    return element("div", {class: "close"}, element("div", {class: "bar"}, ...modes, slider, ...zooms, caption), pane.canvas);
}

/**
 * @param {FailedImage} image
 * @param {HTMLElement} holder
 */
async function showImage(image, holder) {
    /** @type {Map<string, Pixels>} */
    const pixels = new Map();
    for (const [name, encoded] of Object.entries({expected: image.expected, actual: image.actual, diff: image.diff})) {
        if (encoded) pixels.set(name, await decodePixels(encoded));
    }
    const values = element("output");
    /** @type {(x: number, y: number) => void} */
    const showValues = (x, y) => {
        const texts = [...pixels].filter(([name]) => name !== "diff").map(([name, its]) => `${name} ${valueText(its, x, y)}`);
        values.textContent = [`at ${x},${y}`, ...texts].join("     ");
    };
    const pictures = new Map([...pixels].map(([name, its]) => [name, toCanvas(its)]));
    const together = new View();
    const figures = [...pictures].map(([name, picture]) => {
        const pane = new Pane(together, showValues);
        pane.images = [picture];
        return element("figure", {}, element("figcaption", {}, name), pane.canvas);
    });
    holder.replaceChildren(element("div", {class: "panes"}, ...figures), values);
    if (!image.worst || !pictures.has("diff")) return;
    holder.append(closeLook(pictures, image.worst, showValues));
    showValues(image.worst[0], image.worst[1]);
}

/** @param {TestResult} result */
function failureSection(result) {
    const section = element("section", {}, element("h2", {class: "failed"}, result.name), element("pre", {}, result.detail));
    for (const image of result.images) {
        const holder = element("div", {class: "dim"}, image.file);
        section.append(image.accept ? element("pre", {class: "accept", title: "Accepts this image"}, image.accept) :
            element("pre", {class: "dim"}, `${image.name} cannot be accepted: ${image.refusal}`), holder);
        if (!image.actual) continue;
        // There may be hundreds, so each is decoded when it comes into sight.
        new IntersectionObserver((entries, observer) => {
            if (!entries.some((entry) => entry.isIntersecting)) return;
            observer.disconnect();
            holder.className = "";
            showImage(image, holder);
        }, {rootMargin: "600px"}).observe(holder);
    }
    return section;
}

/** @param {{results: TestResult[], orphans: {name: string}[], shards: Shard[], shard_count: number}} run */
function showReport({results, orphans, shards, shard_count: shardCount}) {
    // Shards add to the page in the order in which they end.
    results.sort((a, b) => a.name < b.name ? -1 : 1);
    shards.sort((a, b) => a.shard - b.shard);
    /** @type {(outcome: string) => TestResult[]} */
    const withOutcome = (outcome) => results.filter((result) => result.outcome === outcome);
    const failed = withOutcome("failed");
    const errors = shards.flatMap((it) => it.errors.map((text) => shardCount > 1 ? `shard ${it.shard}: ${text}` : text));
    const scope = shards.length < shardCount ? `, in ${shards.length} of ${shardCount} shards` : "";
    const counts = `${failed.length} failed, ${withOutcome("passed").length} passed${scope}`;
    document.title = errors.length > 0 ? `Error; ${counts}` : counts;
    document.body.className = "report";
    const good = failed.length === 0 && errors.length === 0;
    document.body.append(element("h1", {class: good ? "passed" : "failed"}, document.title),
        ...errors.map((text) => element("pre", {class: "failed"}, text)), ...failed.map(failureSection));
    const lists = {
        "Warnings": results.flatMap((result) => result.warnings.map((text) => `${result.name}: ${text}`)),
        "Goldens without a scene": orphans.map((orphan) => orphan.name).sort(),
        "Updated": withOutcome("updated").map((result) => result.name),
        "Passed": withOutcome("passed").map((result) => result.name),
        "Shards": shardCount > 1 ? shards.map((it) => `${it.shard}/${shardCount} ended at ${it.ended}`) : [],
    };
    for (const [title, names] of Object.entries(lists)) {
        if (names.length > 0) document.body.append(element("h2", {}, title), element("pre", {class: "dim"}, names.join("\n")));
    }
}

showReport(pageData());
