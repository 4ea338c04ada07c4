// The report of `tessera test`: a list of the scenes with the failures first, and one of them at a time.
/* global element, button, pageData, onKeys, placeInUrl, linkTo, failureFigure */

/**
 * @typedef {{name: string, outcome: string, detail: string, warnings: string[], images: FailedImage[]}} TestResult
 * @typedef {{shard: number, ended: string, errors: string[]}} Shard One run that has written to this page.
 * @typedef {{results: TestResult[], orphans: {name: string}[], shards: Shard[], shard_count: number}} Run
 */

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
function headline({results, shards, shard_count: shardCount}) {
    const [failed, passed] = ["failed", "passed"].map((outcome) => results.filter((it) => it.outcome === outcome).length);
    const errors = shards.flatMap((it) => it.errors.map((text) => shardCount > 1 ? `shard ${it.shard}: ${text}` : text));
    const scope = shards.length < shardCount ? `, in ${shards.length} of ${shardCount} shards` : "";
    document.title = `${errors.length > 0 ? "Error; " : ""}${failed} failed, ${passed} passed${scope}`;
    return [element("h1", {class: failed === 0 && errors.length === 0 ? "passed" : "failed"}, document.title),
        ...errors.map((text) => element("pre", {class: "failed"}, text))];
}

/**
 * @param {Run} run
 * @returns {HTMLElement[]}
 */
function footnotes({orphans, shards, shard_count: shardCount}) {
    const lists = {
        "Goldens without a scene": orphans.map((orphan) => orphan.name).sort(),
        "Shards": shardCount > 1 ? shards.map((it) => `${it.shard}/${shardCount} ended at ${it.ended}`) : [],
    };
    return Object.entries(lists).filter(([, lines]) => lines.length > 0)
        .flatMap(([title, lines]) => [element("h2", {}, title), element("pre", {class: "dim"}, lines.join("\n"))]);
}

class Report {
    /** @param {Run} run */
    constructor(run) {
        // Shards add to the page in the order in which they end.
        const order = ["failed", "updated", "passed"];
        run.results.sort((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome) || (a.name < b.name ? -1 : 1));
        run.shards.sort((a, b) => a.shard - b.shard);
        this.scenes = run.results.map((result) => {
            const label = result.name + (result.warnings.length > 0 ? " (warns)" : "");
            return {result, link: element("a", {class: result.outcome, href: linkTo({scene: result.name})}, label)};
        });
        this.selected = 0;
        this.filter = element("input", {"type": "search", "placeholder": "Filter", "aria-label": "Filter"});
        this.outcome = element("select", {"aria-label": "Outcome"}, ...["all", ...order].map((name) => new Option(name)));
        const filters = element("div", {class: "bar"}, this.filter, this.outcome);
        for (const event of ["input", "change"]) filters.addEventListener(event, () => this.applyFilter());
        this.main = element("main");

        document.body.className = "report";
        document.body.append(element("nav", {}, ...headline(run), filters,
            element("div", {class: "list"}, ...this.scenes.map((scene) => scene.link), ...footnotes(run))), this.main);
        onKeys({"ArrowRight": () => this.step(1), "ArrowLeft": () => this.step(-1), "/": () => this.filter.focus()});
        addEventListener("hashchange", () => this.show());
        this.show();
    }

    applyFilter() {
        for (const {result, link} of this.scenes) {
            const hasWords = [result.name, result.detail, ...result.warnings].join("\n").toLowerCase().includes(this.filter.value.toLowerCase());
            link.hidden = !hasWords || !["all", result.outcome].includes(this.outcome.value);
        }
    }

    /**
     * To the next scene that the filter lets through.
     * @param {number} way
     */
    step(way) {
        let index = this.selected + way;
        while (this.scenes[index]?.link.hidden) index += way;
        this.scenes[index]?.link.click();
    }

    show() {
        if (this.scenes.length === 0) return;
        this.scenes[this.selected].link.removeAttribute("aria-current");
        const wanted = placeInUrl().get("scene");
        this.selected = Math.max(this.scenes.findIndex((scene) => scene.result.name === wanted), 0);
        const {result, link} = this.scenes[this.selected];
        link.setAttribute("aria-current", "true");
        link.scrollIntoView({block: "nearest"});
        // The detail has those that fail the scene.
        const warnings = result.warnings.filter((text) => !result.detail.includes(text)).map((text) => `accepted warning: ${text}`);
        this.main.replaceChildren(
            element("div", {class: "bar"}, button("Previous", () => this.step(-1)), button("Next", () => this.step(1)),
                element("h2", {class: result.outcome}, result.name), element("span", {class: "dim"}, result.outcome)),
            element("pre", {}, [result.detail, ...warnings].join("\n").trim()), ...result.images.map(failureFigure));
        this.main.scrollTop = 0;
    }
}

new Report(pageData());
