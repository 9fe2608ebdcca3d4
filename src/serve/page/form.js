// A form made from a tool's inputs. What is typed becomes JSON as text, so that no amount is ever a JavaScript number.

import { element } from "./dom.js";

/**
 * @typedef {{kind: "text" | "json"} | {kind: "choice", words: string[]} | {kind: "list" | "map", item: Shape}
 *   | {kind: "record", fields: Input[]}} Shape
 * @typedef {{name: string, doc: string, type: string, required: boolean, default: string | null, shape: Shape}} Input
 *
 * @typedef {object} Part
 * @property {HTMLElement} element
 * @property {(path: string, places: Map<string, Place>) => string | undefined} read Its JSON, unless it is blank.
 *
 * @typedef {{control: HTMLElement, error: HTMLElement}} Place Where the error of one input goes.
 */

export class FormError extends Error {
  /**
   * @param {string} input
   * @param {string} message
   */
  constructor(input, message) {
    super(message);
    this.input = input;
  }
}

let made = 0;

/**
 * @param {string} name
 * @param {Shape} shape
 * @returns {Input}
 */
const bare = (name, shape) => ({ name, doc: "", type: "", required: true, default: null, shape });

/**
 * @param {Input} input
 * @returns {(Node | string)[]}
 */
const caption = (input) => (input.required ? [input.name] : [input.name, element("span", { class: "optional" }, ["optional"])]);

/**
 * @param {Input} input
 * @param {any} value
 * @returns {Part}
 */
function single(input, value) {
  const { shape } = input;
  const id = `field-${++made}`;
  const attributes = { id, "aria-describedby": `${id}-error ${id}-help`, spellcheck: "false", autocapitalize: "off" };
  const control =
    shape.kind === "choice"
      ? element("select", attributes, ["", ...shape.words].map((word) => element("option", { value: word }, [word || (input.default ? `default: ${input.default}` : "")])))
      : element(shape.kind === "json" ? "textarea" : "input", { ...attributes, placeholder: input.default ?? "" });
  const given = value ?? "";
  control.value = shape.kind === "choice" ? (shape.words.find((word) => word.toLowerCase() === given.toLowerCase()) ?? "") : given;
  const error = element("p", { class: "error", id: `${id}-error` });
  const help = element("p", { class: "help", id: `${id}-help` }, [shape.kind === "choice" || !input.type ? input.doc : `${input.doc} (${input.type})`]);
  return {
    element: element("div", { class: "field" }, [element("label", { for: id }, caption(input)), control, error, help]),
    read(path, places) {
      places.set(path, { control, error });
      if (!control.value.trim()) return undefined;
      if (shape.kind !== "json") return JSON.stringify(control.value);
      try {
        // Only to see that it is one value. The text itself is sent.
        JSON.parse(control.value);
      } catch {
        throw new FormError(path, `${path} is not JSON`);
      }
      return control.value;
    },
  };
}

/**
 * @param {[string, string | undefined][]} members
 * @returns {string | undefined}
 */
function object(members) {
  const given = members.filter(([, json]) => json !== undefined);
  return given.length ? `{${given.map(([key, json]) => `${JSON.stringify(key)}:${json}`).join(",")}}` : undefined;
}

/**
 * @param {Input[]} inputs
 * @param {any} value
 * @returns {Part}
 */
export function fields(inputs, value) {
  const parts = inputs.map((input) => ({ name: input.name, field: part(input, value?.[input.name]) }));
  return {
    element: element("div", { class: "fields" }, parts.map(({ field }) => field.element)),
    read: (path, places) => object(parts.map(({ name, field }) => [name, field.read(path ? `${path}.${name}` : name, places)])),
  };
}

/**
 * The items of a list, or the entries of a map, with buttons to add and remove them.
 * @param {Input} input
 * @param {Shape} shape
 * @param {any} value
 * @returns {Part}
 */
function many(input, shape, value) {
  const isMap = input.shape.kind === "map";
  /** @type {{key: Part | undefined, item: Part}[]} */
  let rows = [];
  const list = element("div", { class: "fields items" });
  const adding = element("button", { type: "button", class: "small" }, [`Add to ${input.name}`]);
  /** @type {(key: string, given: any) => HTMLElement} */
  const add = (key, given) => {
    const row = { key: isMap ? single(bare("key", { kind: "text" }), key) : undefined, item: part(bare(isMap ? "value" : "item", shape), given) };
    const removing = element("button", { type: "button", class: "small" }, ["Remove"]);
    const shown = element("div", { class: "fields" }, [...(row.key ? [row.key.element] : []), row.item.element, removing]);
    removing.addEventListener("click", () => {
      rows = rows.filter((other) => other !== row);
      shown.remove();
      adding.focus();
    });
    rows.push(row);
    return list.appendChild(shown);
  };
  for (const [key, item] of Object.entries(value ?? {})) add(key, item);
  adding.addEventListener("click", () => /** @type {HTMLElement | null} */ (add("", undefined).querySelector("input, select, textarea"))?.focus());
  return {
    element: element("div", { class: "fields" }, [list, adding]),
    read(path, places) {
      if (!rows.length) return input.required ? (isMap ? "{}" : "[]") : undefined;
      if (!isMap) return `[${rows.map(({ item }, index) => item.read(`${path}[${index}]`, places) ?? "null").join(",")}]`;
      const keys = rows.map(({ key }) => JSON.parse(key?.read("", new Map()) ?? '""'));
      return object(rows.map(({ item }, index) => [keys[index], item.read(`${path}.${keys[index]}`, places)])) ?? "{}";
    },
  };
}

/**
 * @param {Input} input
 * @param {any} value
 * @returns {Part}
 */
function part(input, value) {
  const { shape } = input;
  const inner = shape.kind === "record" ? fields(shape.fields, value) : "item" in shape ? many(input, shape.item, value) : undefined;
  if (!inner) return single(input, value);
  const error = element("p", { class: "error" });
  const control = element("fieldset", { tabindex: "-1" }, [element("legend", {}, caption(input)), element("p", { class: "help" }, [input.doc]), error, inner.element]);
  return {
    element: control,
    read(path, places) {
      places.set(path, { control, error });
      // An empty object, so that each field that is missing gets its own error.
      return inner.read(path, places) ?? (input.required && shape.kind === "record" ? "{}" : undefined);
    },
  };
}

/**
 * Puts each error at its field, and returns the first control that has one.
 * @param {Map<string, Place>} places
 * @param {{input: string | null, message: string}[]} errors
 * @returns {HTMLElement | undefined}
 */
export function showErrors(places, errors) {
  // An error of the spec's own names no input, but its message often starts with one.
  const placeOf = (/** @type {{input: string | null, message: string}} */ error) => error.input ?? error.message.split(" ")[0];
  let first;
  for (const [path, { control, error }] of places) {
    const own = errors.filter((each) => placeOf(each) === path).map((each) => each.message);
    error.textContent = own.join(" ");
    control.setAttribute("aria-invalid", String(own.length > 0));
    if (own.length) first ??= control;
  }
  return first;
}
