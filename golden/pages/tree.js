// The frame debugger's list of commands, in groups that fold, with a search.
/* global element, button */
/* exported CommandTree */

/**
 * @typedef {{name?: string, children?: FrameNode[], command?: number, title?: string, op?: string, scissor?: number[]}} FrameNode
 * @typedef {{node: FrameNode, row: HTMLElement, parent?: Entry, last: number, folded: boolean}} Entry
 *     `last` is the number of the last command up to its end.
 */

class CommandTree {
    /**
     * @param {FrameNode[]} frame
     * @param {(entry: Entry) => void} onSelect
     */
    constructor(frame, onSelect) {
        this.onSelect = onSelect;
        /** @type {Entry[]} */
        this.entries = [];
        /** @type {Entry|undefined} */
        this.selected = undefined;
        this.lastCommand = 0;
        this.rows = element("div", {role: "tree"});
        this.add(frame, undefined, 0);
        this.search = element("input", {"type": "search", "placeholder": "Search", "aria-label": "Search"});
        this.search.addEventListener("input", () => this.refresh());
        this.bar = element("div", {class: "bar"}, this.search, button("Fold", () => this.foldAll(true)), button("Unfold", () => this.foldAll(false)));
        this.refresh();
    }

    /**
     * @param {FrameNode[]} nodes
     * @param {Entry|undefined} parent
     * @param {number} depth
     */
    add(nodes, parent, depth) {
        for (const node of nodes) {
            const kind = !node.children ? "" : node.children.length > 0 ? "group" : "group empty";
            const arrow = element("span", {class: "arrow"});
            const row = element("div", {role: "treeitem", class: kind}, arrow, node.children ? `${node.name}` : `${node.command}  ${node.title}`);
            row.style.paddingLeft = `${4 + 14 * depth}px`;
            const entry = {node, row, parent, last: 0, folded: false};
            row.addEventListener("click", (event) => {
                if (event.target !== arrow || !node.children) return this.select(entry);
                entry.folded = !entry.folded;
                this.refresh();
            });
            this.entries.push(entry);
            this.rows.append(row);
            this.add(node.children || [], entry, depth + 1);
            entry.last = this.lastCommand = Math.max(this.lastCommand, node.command || 0);
        }
    }

    /** @param {boolean} folded */
    foldAll(folded) {
        for (const entry of this.entries) entry.folded = folded;
        this.refresh();
    }

    /**
     * Whether the search finds it, or a group around it.
     * @param {Entry|undefined} entry
     * @returns {boolean}
     */
    isFound(entry) {
        if (!entry) return false;
        return `${entry.row.textContent}`.toLowerCase().includes(this.search.value.toLowerCase()) || this.isFound(entry.parent);
    }

    /** A search shows what it finds with the groups around that, whether they are folded or not. */
    refresh() {
        const searches = this.search.value !== "";
        for (const entry of this.entries) {
            const {parent, row, node} = entry;
            row.hidden = searches ? !this.isFound(entry) : parent !== undefined && (parent.folded || parent.row.hidden);
            for (let around = parent; !row.hidden && around?.row.hidden; around = around.parent) around.row.hidden = false;
            if (node.children?.length) row.setAttribute("aria-expanded", `${searches || !entry.folded}`);
        }
    }

    /** @param {number} command */
    find(command) {
        return this.entries.find(({node}) => !node.children && node.command === command);
    }

    /**
     * To the next command that the search finds, past the groups.
     * @param {number} way
     */
    step(way, from = this.entries.indexOf(/** @type {Entry} */ (this.selected))) {
        let index = from + way;
        while (this.entries[index] && (this.entries[index].node.children || !this.isFound(this.entries[index]))) index += way;
        if (this.entries[index]) this.select(this.entries[index]);
    }

    /** @param {Entry} entry */
    select(entry) {
        this.selected?.row.removeAttribute("aria-selected");
        this.selected = entry;
        entry.row.setAttribute("aria-selected", "true");
        if (entry.row.hidden) {
            for (let around = entry.parent; around; around = around.parent) around.folded = false;
            if (!this.isFound(entry)) this.search.value = "";
            this.refresh();
        }
        entry.row.scrollIntoView({block: "nearest"});
        this.onSelect(entry);
    }
}
