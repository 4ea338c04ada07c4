// The page of `tessera inspect --html`: step through the frame, and look at each target as it then is.
/* global element, pageData, decodePixels, toCanvas, valueText, View, Pane */

/**
 * A surface is one mip level and layer of a target, or its stencil. Each patch is what one command changed of it.
 * @typedef {{command: number, pixels: EncodedPixels}} Patch
 * @typedef {{width: number, height: number, patches: Patch[]}} Surface
 * @typedef {{command: number, shown: Object<string, number>}} Stop The surfaces that are there to see, by name.
 * @typedef {{name?: string, children?: FrameNode[], command?: number, title?: string}} FrameNode
 * @typedef {{scene: string, frame: FrameNode[], surfaces: Surface[], stops: Stop[], notes: string}} InspectedFrame
 */

/** A surface as it is after a command. Stepping forward applies only the patches in between. */
class Replay {
    /** @param {Surface} surface */
    constructor(surface) {
        this.surface = surface;
        this.applied = 0;
        const {width, height, patches} = surface;
        this.pixels = {width, height, floats: patches[0].pixels.floats, values: new Float32Array(4 * width * height)};
    }

    /** @param {number} command */
    async after(command) {
        const patches = this.surface.patches.filter((patch) => patch.command <= command);
        if (patches.length < this.applied) this.applied = 0;
        for (const {pixels: encoded} of patches.slice(this.applied)) {
            const {values} = await decodePixels(encoded), length = 4 * encoded.width;
            for (let y = 0; y < encoded.height; ++y) {
                const start = 4 * ((encoded.y + y) * this.pixels.width + encoded.x);
                this.pixels.values.set(values.subarray(y * length, (y + 1) * length), start);
            }
        }
        this.applied = patches.length;
        return this.pixels;
    }
}

/**
 * Nested objects become rows with longer names.
 * @param {Object<string, any>} facts
 * @returns {HTMLTableRowElement[]}
 */
function factRows(facts, prefix = "") {
    return Object.entries(facts).filter(([key]) => prefix || !["title", "children"].includes(key)).flatMap(([key, value]) => {
        if (!prefix && typeof value === "object" && !Array.isArray(value)) return factRows(value, `${key}.`);
        const text = typeof value === "string" ? value : JSON.stringify(value).replace(/"/g, "").replace(/[,:]/g, "$& ");
        return [element("tr", {}, element("td", {}, prefix + key), element("td", {}, text))];
    });
}

class Inspector {
    /** @param {InspectedFrame} data */
    constructor(data) {
        this.data = data;
        /** @type {{node: FrameNode, last: number, row: HTMLElement}[]} */
        this.entries = [];
        this.selected = 0;
        /** @type {Map<number, Replay>} */
        this.replays = new Map();
        /** @type {Pixels|undefined} */
        this.pixels = undefined;
        this.work = Promise.resolve();

        this.tree = element("nav", {role: "tree"}, element("h1", {}, data.scene));
        this.addEntries(data.frame, 0);
        this.target = element("select", {"aria-label": "Target"});
        this.channel = element("select", {"aria-label": "Channel"}, ...["rgb", "rgba", "r", "g", "b", "a"].map((name) => new Option(name)));
        this.low = element("input", {"type": "number", "step": "any", "value": "0", "aria-label": "Black"});
        this.high = element("input", {"type": "number", "step": "any", "value": "1", "aria-label": "White"});
        this.values = element("output");
        this.facts = element("table");
        /** @type {number[]} */
        this.cursor = [];
        this.pane = new Pane(new View(), (x, y) => {
            this.cursor = [x, y];
            this.showValue();
        });
        this.layOut();
    }

    /**
     * @param {FrameNode[]} nodes
     * @param {number} depth
     */
    addEntries(nodes, depth) {
        for (const node of nodes) {
            const kind = !node.children ? "" : node.children.length > 0 ? "group" : "group empty";
            const row = element("div", {role: "treeitem", class: kind}, node.children ? `${node.name}` : `${node.command}  ${node.title}`);
            row.style.paddingLeft = `${12 + 14 * depth}px`;
            const index = this.entries.length, entry = {node, row, last: 0};
            row.addEventListener("click", () => this.select(index));
            this.entries.push(entry);
            this.tree.append(row);
            this.addEntries(node.children || [], depth + 1);
            entry.last = this.lastCommand = Math.max(this.lastCommand || 0, node.command || 0);
        }
    }

    layOut() {
        /** @type {(label: string, act: () => void) => HTMLButtonElement} */
        const button = (label, act) => {
            const made = element("button", {}, label);
            made.addEventListener("click", act);
            return made;
        };
        const bar = element("div", {class: "bar"}, button("Previous", () => this.step(-1)), button("Next", () => this.step(1)),
            this.target, this.channel, "Range", this.low, this.high, button("Fit range", () => this.fitRange()),
            button("Zoom in", () => this.pane.zoomBy(2)), button("Zoom out", () => this.pane.zoomBy(0.5)), button("Fit", () => {
                this.pane.view.zoom = 0;
                this.pane.draw();
            }));
        for (const control of [this.target, this.channel, this.low, this.high]) control.addEventListener("change", () => this.show());
        document.addEventListener("keydown", (event) => this.onKey(event));
        document.title = this.data.scene;
        document.body.className = "inspector";
        document.body.append(this.tree, element("main", {}, bar, this.pane.canvas, this.values),
            element("aside", {}, this.facts, element("pre", {class: "dim"}, this.data.notes)));
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        if (event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
        /** @type {Object<string, () => void>} */
        const actions = {
            "ArrowDown": () => this.step(1), "ArrowRight": () => this.step(1),
            "ArrowUp": () => this.step(-1), "ArrowLeft": () => this.step(-1),
            "Home": () => this.step(1, -1), "End": () => this.step(-1, this.entries.length),
            "+": () => this.pane.zoomBy(2), "-": () => this.pane.zoomBy(0.5),
        };
        if (!actions[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        actions[event.key]();
    }

    /**
     * To the next command, past the groups.
     * @param {number} way
     */
    step(way, from = this.selected) {
        let index = from + way;
        while (this.entries[index] && this.entries[index].node.children) index += way;
        if (this.entries[index]) this.select(index);
    }

    /** @param {number} index */
    select(index) {
        this.entries[this.selected].row.removeAttribute("aria-selected");
        const {node, row} = this.entries[this.selected = index];
        row.setAttribute("aria-selected", "true");
        row.scrollIntoView({block: "nearest"});
        this.facts.replaceChildren(...factRows(node));

        const names = Object.keys(this.stop().shown), chosen = this.target.selectedIndex > 0 ? this.target.value : "";
        this.target.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
        this.show();
    }

    stop() {
        const last = this.entries[this.selected].last;
        return this.data.stops.find((stop) => stop.command >= last) || {command: last, shown: {}};
    }

    show() {
        this.work = this.work.then(async () => {
            const {command, shown} = this.stop(), surface = shown[this.target.value];
            this.pixels = undefined;
            if (surface !== undefined) {
                const replay = this.replays.get(surface) || new Replay(this.data.surfaces[surface]);
                if (this.replays.size > 8) this.replays.clear();
                this.replays.set(surface, replay);
                this.pixels = await replay.after(command);
            }
            const look = {channel: this.channel.value, low: Number(this.low.value), high: Number(this.high.value)};
            this.pane.images = this.pixels ? [toCanvas(this.pixels, look)] : [];
            this.pane.draw();
            this.showValue();
        });
    }

    showValue() {
        const [x, y] = this.cursor, command = this.stop().command;
        const value = this.pixels && this.cursor.length > 0 ? `     at ${x},${y}: ${valueText(this.pixels, x, y)}` : "";
        this.values.textContent = this.pixels ? `${this.pixels.width}x${this.pixels.height} after command ${command}${value}` : "";
    }

    fitRange() {
        if (!this.pixels) return;
        let low = Infinity, high = -Infinity;
        this.pixels.values.forEach((value, i) => {
            if (!Number.isFinite(value) || !this.channel.value.includes("rgba"[i % 4])) return;
            low = Math.min(low, value);
            high = Math.max(high, value);
        });
        this.low.value = `${Number(low.toPrecision(7))}`;
        this.high.value = `${Number((high > low ? high : low + 1).toPrecision(7))}`;
        this.show();
    }
}

{
    const inspector = new Inspector(pageData());
    inspector.step(-1, inspector.entries.length);
}
