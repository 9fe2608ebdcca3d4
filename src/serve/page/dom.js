// Making elements. Text goes in only as text, never as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, children = []) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children) made.append(child);
  return made;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no ${id}`);
  return found;
}

/**
 * A link that saves a text as a file.
 * @param {string} label
 * @param {string} name
 * @param {string} text
 * @returns {HTMLElement}
 */
export function download(label, name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  return element("div", { class: "actions" }, [element("a", { class: "button", href, download: name }, [label])]);
}
