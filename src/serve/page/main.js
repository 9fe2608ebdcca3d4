// Wires the page together: the tool picker, the form, dropped files, and the panel that shows what comes of them.

import { request } from "./api.js";
import { byId, element } from "./dom.js";
import { shownFile } from "./files.js";
import { FormError, fields, showErrors } from "./form.js";
import { shownResult, verdict } from "./result.js";

const picker = byId("tool", HTMLSelectElement);
const panel = byId("result", HTMLElement);
const chooser = byId("file", HTMLInputElement);

/** @type {{name: string, summary: string, shape: {fields: import("./form.js").Input[]}, example: unknown}} */
let tool = { name: "", summary: "", shape: { fields: [] }, example: null };
let form = fields([], undefined);
let latest = 0;

/**
 * Shows what `work` gives, unless the user has asked for something else by then.
 * @param {(isWanted: () => boolean) => Promise<{shown: HTMLElement[], focus?: HTMLElement | undefined}>} work
 */
async function show(work) {
  const own = ++latest;
  const isWanted = () => own === latest;
  const { shown, focus } = await work(isWanted).catch((error) => ({ shown: [verdict("fail", "Could not run", error.message)], focus: panel }));
  if (!isWanted()) return;
  for (const link of panel.querySelectorAll("a")) URL.revokeObjectURL(link.href);
  panel.replaceChildren(...shown);
  focus?.focus();
}

/** @type {(text: string) => HTMLElement[]} */
const notice = (text) => [element("p", { class: "empty" }, [text])];

/** @param {unknown} values */
function fill(values) {
  form = fields(tool.shape.fields, values);
  byId("fields", HTMLElement).replaceChildren(form.element);
  return { shown: notice("The verdict, the working and the receipt appear here.") };
}

function openTool() {
  return show(async (isWanted) => {
    const wanted = decodeURIComponent(location.hash.slice(1));
    if ([...picker.options].some((option) => option.value === wanted)) picker.value = wanted;
    const opened = await (await request(`/tools/${encodeURIComponent(picker.value)}/form`)).json();
    if (!isWanted()) return { shown: [] };
    tool = opened;
    document.title = `${tool.name} · Rulemint`;
    byId("name", HTMLElement).textContent = tool.name;
    byId("summary", HTMLElement).textContent = tool.summary;
    byId("example", HTMLButtonElement).hidden = !tool.example;
    return fill(undefined);
  });
}

async function check() {
  const places = new Map();
  try {
    const body = form.read("", places) ?? "{}";
    const result = await (await request(`/tools/${encodeURIComponent(tool.name)}/explain`, body)).json();
    return { shown: shownResult(tool.name, result), focus: showErrors(places, result.errors) ?? panel };
  } catch (error) {
    if (!(error instanceof FormError)) throw error;
    return { shown: [verdict("refused", "Refused", error.message)], focus: showErrors(places, [error]) };
  }
}

/** @param {File | undefined} file */
function take(file) {
  if (!file) return;
  panel.replaceChildren(...notice(`Reading ${file.name}…`));
  show(async () => ({ shown: await shownFile(file, tool.name, byId("options", HTMLInputElement).value), focus: panel }));
}

picker.addEventListener("change", () => (location.hash = encodeURIComponent(picker.value)));
window.addEventListener("hashchange", openTool);
byId("input", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  show(check);
});
// A verdict must not stand beside an input that it is not about.
byId("fields", HTMLElement).addEventListener("input", () => show(async () => ({ shown: notice("The input has changed. Check it to see the verdict.") })));
byId("example", HTMLButtonElement).addEventListener("click", () => show(async () => fill(tool.example)));
byId("clear", HTMLButtonElement).addEventListener("click", () => show(async () => fill(undefined)));
chooser.addEventListener("change", () => {
  take(chooser.files?.[0]);
  // So that choosing the same file again, with other options, counts as a change.
  chooser.value = "";
});
for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") take(event.dataTransfer.files[0]);
  });
}

await show(async () => {
  /** @type {{name: string}[]} */
  const tools = await (await request("/tools")).json();
  picker.replaceChildren(...tools.map(({ name }) => element("option", {}, [name])));
  return { shown: [] };
});
if (picker.value) await openTool();
