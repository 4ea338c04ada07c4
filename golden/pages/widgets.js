// The controls that the report and the frame debugger share.
/* global fittedLook, plainLook */
/* exported element, button, pageData, commandBox, LookControls, onKeys, placeInUrl, linkTo */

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

/**
 * @param {string} label
 * @param {() => void} act
 */
function button(label, act) {
    const made = element("button", {}, label);
    made.addEventListener("click", act);
    return made;
}

/** @returns {any} */
function pageData() {
    return JSON.parse(/** @type {HTMLElement} */ (document.getElementById("data")).textContent || "");
}

/** What the address says of where the reader is, so that a reload or a link comes back to it. */
function placeInUrl() {
    return new URLSearchParams(location.hash.slice(1));
}

/** @param {Object<string, string>} place */
function linkTo(place) {
    return `#${new URLSearchParams(place)}`;
}

/**
 * A command for a shell, with what it does and a button that copies it.
 * @param {string} label
 * @param {string} command
 */
function commandBox(label, command) {
    const text = element("pre", {}, command);
    const copy = button("Copy", () => {
        // Unlike navigator.clipboard, this also works where a CI server gives the page over plain HTTP.
        getSelection()?.selectAllChildren(text);
        copy.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
        setTimeout(() => copy.textContent = "Copy", 2000);
    });
    return element("div", {class: "command"}, element("div", {class: "dim"}, label), text, copy);
}

/**
 * Keys act wherever the focus is, but for those that a text field or a slider needs itself.
 * @param {Object<string, () => void>} actions
 */
function onKeys(actions) {
    document.addEventListener("keydown", (event) => {
        const {target, key} = event;
        const isEditing = target instanceof HTMLInputElement && target.type !== "checkbox" &&
            !(target.type === "search" && ["ArrowUp", "ArrowDown"].includes(key));
        if (isEditing && ["Enter", "Escape"].includes(key)) target.blur();
        if (isEditing || !actions[key] || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        actions[key]();
    });
}

/** The channel, the range and the curve by which stored values become a picture. */
class LookControls {
    /**
     * @param {() => Pixels[]} images Those that are shown.
     * @param {(look: Look) => void} onChange
     */
    constructor(images, onChange) {
        this.channel = element("select", {"aria-label": "Channel"}, ...["rgb", "rgba", "r", "g", "b", "a"].map((name) => new Option(name)));
        this.low = element("input", {"type": "number", "step": "any", "aria-label": "Black"});
        this.high = element("input", {"type": "number", "step": "any", "aria-label": "White"});
        this.srgb = element("input", {"type": "checkbox", "aria-label": "sRGB curve"});
        /** @type {(look: Look) => void} */
        const change = (look) => {
            this.show(look);
            onChange(look);
        };
        this.element = element("fieldset", {class: "bar"}, this.channel, "Range", this.low, this.high,
            button("Fit range", () => change(fittedLook(this.look(), images()))),
            button("Reset", () => change(plainLook(images()[0]))), element("label", {}, this.srgb, "sRGB"));
        this.element.addEventListener("change", () => onChange(this.look()));
    }

    /** @returns {Look} */
    look() {
        return {channel: this.channel.value, low: Number(this.low.value), high: Number(this.high.value), srgb: this.srgb.checked};
    }

    /** @param {Look} look */
    show({channel, low, high, srgb}) {
        this.channel.value = channel;
        this.low.value = `${low}`;
        this.high.value = `${high}`;
        this.srgb.checked = srgb;
    }
}
