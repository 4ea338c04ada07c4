// The page of `tessera inspect --html`: step through the frame, and look at each target as it then is.
/* global element, button, pageData, commandBox, LookControls, onKeys, placeInUrl, linkTo */
/* global toCanvas, pixelAt, valueText, plainLook, View, Pane, Replay, changesAt, CommandTree */

/**
 * A stop is a command whose pictures were kept. `shown` is one of the `menus`, which give surfaces by name.
 * @typedef {{command: number, shown: number}} Stop
 * @typedef {{command: number, title: string, target: string, pixel: number[]}} NotFinite
 * @typedef {{scene: string, frame: FrameNode[], surfaces: Surface[], stops: Stop[], menus: Object<string, number>[], notes: string,
 *            skipped_from: number|null, not_finite: NotFinite|null, is_linear: boolean, command: string}} InspectedFrame
 */

/**
 * Nested objects become rows with longer names.
 * @param {Object<string, any>} facts
 * @param {(name: string) => Node|string} label
 * @returns {HTMLTableRowElement[]}
 */
function factRows(facts, label, prefix = "") {
    return Object.entries(facts).filter(([key]) => prefix || !["title", "children"].includes(key)).flatMap(([key, value]) => {
        if (!prefix && typeof value === "object" && !Array.isArray(value)) return factRows(value, label, `${key}.`);
        const text = typeof value === "string" ? value : JSON.stringify(value).replace(/"/g, "").replace(/[,:]/g, "$& ");
        return [element("tr", {}, element("td", {}, label(prefix + key)), element("td", {}, text))];
    });
}

class Inspector {
    /** @param {InspectedFrame} data */
    constructor(data) {
        this.data = data;
        /** @type {Map<number, Replay>} */
        this.replays = new Map();
        /** @type {Map<number, Look>} Each surface keeps its own. */
        this.looks = new Map();
        /** What the reader chose to see. It is kept through commands that lack it. */
        this.wish = {name: "", surface: -1};
        /** @type {{surface: number, pixels: Pixels, command: number}|undefined} */
        this.current = undefined;
        /** @type {number[]} The pinned pixel, in fractions of the image. */
        this.pin = [];
        /** @type {number[]} */
        this.cursor = [];
        this.listed = "";
        this.work = Promise.resolve();

        this.tree = new CommandTree(data.frame, () => this.show());
        this.target = element("select", {"aria-label": "Target"});
        this.target.addEventListener("change", () => this.choose(this.target.value));
        this.controls = new LookControls(() => this.current ? [this.current.pixels] : [], (look) => {
            if (this.current) this.looks.set(this.current.surface, look);
            this.show();
        });
        this.pane = new Pane(new View(), {onHover: (x, y) => this.showValue([x, y]), onClick: (x, y) => this.pinAt(x, y)});
        this.pane.view.onMove = () => this.notePlace();
        this.values = element("output");
        this.facts = element("table");
        this.history = element("section", {class: "history"});
        this.layOut();
        this.goToPlace();
        addEventListener("hashchange", () => this.goToPlace());
    }

    layOut() {
        const {tree, pane, data} = this;
        const bar = element("div", {class: "bar"}, button("Previous", () => tree.step(-1)), button("Next", () => tree.step(1)),
            this.target, ...pane.zoomButtons());
        onKeys({
            "ArrowDown": () => tree.step(1), "ArrowRight": () => tree.step(1),
            "ArrowUp": () => tree.step(-1), "ArrowLeft": () => tree.step(-1),
            "Home": () => tree.step(1, -1), "End": () => tree.step(-1, tree.entries.length),
            "+": () => pane.zoomBy(2), "-": () => pane.zoomBy(0.5), "/": () => tree.search.focus(), "Escape": () => this.pinAt(-1, -1),
        });
        document.title = data.scene;
        document.body.className = "inspector";
        document.body.append(element("nav", {}, element("h1", {}, data.scene), tree.bar, tree.rows),
            element("main", {}, ...this.warnings(), bar, this.controls.element, pane.canvas, this.values),
            element("aside", {}, this.facts, element("pre", {class: "dim"}, data.notes)), this.history);
    }

    warnings() {
        const fault = this.data.not_finite;
        if (!fault) return [];
        const link = linkTo({command: `${fault.command}`, target: `target ${fault.target}`, pixel: `${fault.pixel}`});
        return [element("div", {role: "alert"}, `NaN or infinity first appears in ${fault.target} at ${fault.pixel}: `,
            element("a", {href: link}, `${fault.command} ${fault.title}`))];
    }

    /** A link may give only some parts, and the others stay. `pixel` pins one of the target that it leads to. */
    goToPlace() {
        const place = placeInUrl(), {tree} = this;
        /** @type {(key: string) => number[]} */
        const numbers = (key) => (place.get(key)?.split(",") || []).map(Number).filter(Number.isFinite);
        const entry = tree.entries[numbers("row")[0]] || tree.find(numbers("command")[0]);
        if (place.has("target")) this.wish = {name: `${place.get("target")}`, surface: -1};
        if (numbers("pin").length === 2) this.pin = numbers("pin");
        const [view, pixel] = [numbers("view"), numbers("pixel")];
        entry ? tree.select(entry) : tree.step(-1, tree.entries.length);
        if (view.length === 3) this.pane.view.moveTo(view[0], view[1], view[2]);
        if (pixel.length === 2) this.work.then(() => this.pinAt(pixel[0], pixel[1]));
    }

    notePlace() {
        // A browser limits how often the address may change.
        clearTimeout(this.noting);
        this.noting = setTimeout(() => {
            const {u, v, span} = this.pane.view, entry = /** @type {Entry} */ (this.tree.selected);
            /** @type {Object<string, string>} */
            const place = entry.node.children ? {row: `${this.tree.entries.indexOf(entry)}`} : {command: `${entry.last}`};
            if (this.wish.name) place.target = this.target.value || this.wish.name;
            if (this.pin.length > 0) place.pin = `${this.pin}`;
            if (span > 0) place.view = `${[u, v, span]}`;
            history.replaceState(null, "", linkTo(place));
        }, 100);
    }

    /** The surfaces that there are to see after the selected command, and the command whose pictures those are. */
    stop() {
        const {stops, menus, skipped_from: skippedFrom} = this.data, last = this.tree.selected?.last || 0;
        const next = stops.findIndex((stop) => stop.command >= last);
        // A command without a stop either wrote no image, or came when the page was full.
        const isLater = stops[next]?.command === last || (skippedFrom !== null && last >= skippedFrom);
        const stop = stops[next < 0 ? stops.length - 1 : isLater ? next : next - 1];
        return {command: Math.max(last, stop?.command || 0), menu: stop ? menus[stop.shown] : {}};
    }

    /** @param {string} name */
    choose(name) {
        this.wish = {name, surface: this.stop().menu[name] ?? -1};
        this.show();
    }

    /** Fills the menu and the facts, and returns the surface to show. */
    showCommand() {
        const {menu} = this.stop(), names = Object.keys(menu);
        const wished = this.wish.name in menu ? this.wish.name : names.find((name) => menu[name] === this.wish.surface);
        if (wished) this.wish.surface = menu[wished];
        this.target.replaceChildren(new Option("what the command writes", ""), ...names.map((name) => new Option(name, name, false, name === wished)));
        this.facts.replaceChildren(...factRows(this.tree.selected?.node || {}, (key) => {
            const own = key.replace(/^properties\./, "texture "), texture = names.find((name) => name === own || name.startsWith(`${own} `));
            return texture ? element("a", {href: linkTo({command: `${this.tree.selected?.last}`, target: texture})}, key) : key;
        }));
        return {name: wished || names[0], surface: menu[wished || names[0]]};
    }

    show() {
        const {name, surface} = this.showCommand(), {command} = this.stop(), turn = this.turn = Symbol();
        this.work = this.work.then(async () => {
            if (turn !== this.turn) return;
            this.shownName = name;
            this.current = surface === undefined ? undefined : {surface, command, pixels: await this.replayOf(surface).after(command)};
            const pixels = this.current?.pixels, look = pixels && (this.looks.get(surface) || {...plainLook(pixels), ...(this.data.is_linear ? {} : {srgb: false})});
            if (look) this.controls.show(look);
            this.controls.element.disabled = !pixels || pixels.kind === "count";
            this.pane.images = pixels && look ? [toCanvas(pixels, look)] : [];
            this.pane.marked = pixels ? this.pin.map((fraction, axis) => Math.floor(fraction * [pixels.width, pixels.height][axis])) : [];
            this.pane.draw();
            this.showValue(this.pane.pointer || this.pin.length === 0 ? this.cursor : this.pane.marked);
            this.notePlace();
            await this.showHistory();
        });
    }

    /** @param {number} surface */
    replayOf(surface) {
        const replay = this.replays.get(surface) || new Replay(this.data.surfaces[surface]);
        if (this.replays.size > 8) this.replays.clear();
        this.replays.set(surface, replay);
        return replay;
    }

    /** @param {number[]} cursor */
    showValue(cursor) {
        const [x, y] = this.cursor = cursor;
        if (!this.current) return void (this.values.textContent = "");
        const {pixels, command} = this.current, isLater = command !== this.tree.selected?.last;
        this.values.className = isLater ? "failed" : "";
        this.values.textContent = `${this.shownName}, ${pixels.width}x${pixels.height} after command ${command}` +
            (isLater ? " (the page had no room for this command's own picture: pass --until, or a smaller --size)" : "") +
            (cursor.length > 0 ? `     at ${x},${y}: ${valueText(pixelAt(pixels, x, y), pixels)}` : "");
    }

    /**
     * A place outside the image takes the pin away.
     * @param {number} x
     * @param {number} y
     */
    pinAt(x, y) {
        const pixels = this.current?.pixels;
        this.pin = pixels && pixelAt(pixels, x, y).length > 0 ? [(x + 0.5) / pixels.width, (y + 0.5) / pixels.height] : [];
        this.show();
    }

    /** Lists the commands that wrote the pinned pixel of the surface that is shown. */
    async showHistory() {
        const [x, y] = this.pane.marked, listed = `${[this.current?.surface, x, y]}`;
        if (listed === this.listed) return;
        this.listed = listed;
        if (!this.current || x === undefined) return this.history.replaceChildren(element("p", {class: "dim"}, "Click a pixel to see what wrote it."));

        const {surface, pixels} = this.current, {surfaces, stops, menus} = this.data;
        const changes = await changesAt(surfaces[surface], x, y), counts = surfaces[this.stop().menu.overdraw];
        // The count also shows the draws that left the value as it was. Like the trace, it is for the image's size.
        const isTraced = counts.width === pixels.width && counts.height === pixels.height;
        const drawn = isTraced ? await changesAt(counts, x, y) : new Map();
        const writes = menus.map((menu) => pixels.kind === "count" || Object.keys(menu).some((name) => menu[name] === surface && /^(target|stencil of) /.test(name)));
        const part = pixels.kind === "depth" || pixels.kind === "stencil" ? pixels.kind : "color";
        const nodes = new Map(this.tree.entries.map(({node}) => [node.command, node]));
        let value = Array(pixels.channels).fill(0);
        const rows = stops.flatMap(({command, shown}) => {
            const node = nodes.get(command) || {}, [left, top, width, height] = node.scissor || [];
            const changed = changes.has(command);
            const cleared = node.op === "clear" && part in node && x >= left && y >= top && x < left + width && y < top + height;
            value = changes.get(command) || value;
            if (!writes[shown] || !(changed || cleared || node.op === "resolve" || (part === "color" && drawn.has(command)))) return [];
            const link = element("a", {href: linkTo({command: `${command}`})}, `${command} ${node.title}`);
            return [element("tr", {}, element("td", {}, link), element("td", {}, valueText(value, pixels)))];
        });
        const trace = !isTraced ? element("p", {class: "dim"}, "Only targets of the image's size can be traced.") :
            commandBox("Every fragment here, and each line of its shader:", `${this.data.command} --pixel ${x},${y} --trace`);
        this.history.replaceChildren(element("h2", {}, `Pixel ${x},${y} was written by`), element("table", {}, ...rows), trace);
    }
}

new Inspector(pageData());
