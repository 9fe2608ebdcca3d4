// Showing a result or a verification.

import { download, element } from "./dom.js";

/**
 * @typedef {string | null | object} Figure Text, or a list or a record of figures.
 *
 * @typedef {object} Result
 * @property {string} outcome
 * @property {string} meaning
 * @property {{name: string, value: Figure}[]} figures
 * @property {{check: string, verdict: string, outcome: string, message: string}[]} findings
 * @property {number} more_findings
 * @property {{tone: string, text: string}[]} explanation
 * @property {{code: string, input: string | null, message: string}[]} errors
 * @property {string[]} not_proven
 * @property {string} execution_hash
 * @property {string} receipt
 *
 * @typedef {object} Verification
 * @property {boolean} valid
 * @property {{not_replayed: number}} replay
 * @property {number} receipts
 * @property {{place: string, cause: string}[]} faults
 * @property {{topic: string, text: string}[]} findings
 * @property {string[]} not_established
 */

const MOST_ITEMS = 50;

/**
 * @param {string} outcome
 * @param {string} word
 * @param {string} meaning
 * @returns {HTMLElement}
 */
export function verdict(outcome, word, meaning) {
  return element("p", { class: `verdict ${outcome}`, role: "status" }, [element("b", {}, [word]), meaning]);
}

/**
 * A titled section, or none if it would be empty.
 * @param {string} title
 * @param {unknown[]} content
 * @param {() => HTMLElement} body
 * @returns {HTMLElement[]}
 */
const section = (title, content, body) => (content.length ? [element("section", {}, [element("h3", {}, [title]), body()])] : []);

/** @type {(title: string, sentences: string[]) => HTMLElement[]} */
const bullets = (title, sentences) => section(title, sentences, () => element("ul", {}, sentences.map((text) => element("li", {}, [text]))));

/** @type {(kind: string, pairs: [string, Node | string][]) => HTMLElement} */
const terms = (kind, pairs) =>
  element("dl", { class: kind }, pairs.map(([name, value]) => element("div", {}, [element("dt", {}, [name]), element("dd", {}, [value])])));

/**
 * @param {Figure} value
 * @returns {Node | string}
 */
function figure(value) {
  if (value === null || typeof value === "string") return value ?? "absent";
  if (!Array.isArray(value)) return terms("figures", Object.entries(value).map(([name, part]) => [name, figure(part)]));
  const items = value.slice(0, MOST_ITEMS).map((item) => element("li", {}, [figure(item)]));
  const more = value.length > MOST_ITEMS ? [`and ${value.length - MOST_ITEMS} more in the receipt`] : [];
  return value.length ? element("ol", {}, [...items, ...more]) : "none";
}

/**
 * @param {string} tool
 * @param {Result} result
 * @returns {HTMLElement[]}
 */
export function shownResult(tool, result) {
  const figures = result.figures.filter(({ value }) => value !== null);
  const findings = result.findings.map((found) => element("li", { class: found.outcome }, [element("span", { class: "tag" }, [found.verdict]), found.message]));
  if (result.more_findings) findings.push(element("li", {}, [`and ${result.more_findings} more, none of them worse`]));
  const steps = result.explanation.map(({ tone, text }) => element("span", { class: tone }, [`${text}\n`]));
  return [
    verdict(result.outcome, result.outcome, `${result.meaning.charAt(0).toUpperCase()}${result.meaning.slice(1)}.`),
    ...bullets("Errors", result.errors.map(({ message }) => message)),
    ...section("Findings", findings, () => element("ul", { class: "findings" }, findings)),
    ...section("Figures", figures, () => terms("figures", figures.map(({ name, value }) => [name, figure(value)]))),
    ...section("How it was worked out", steps, () => element("pre", { tabindex: "0" }, steps)),
    ...bullets("Not proven", result.outcome === "refused" ? [] : result.not_proven),
    download("Download the receipt", `${tool}-${result.execution_hash.slice(0, 8)}.json`, `${result.receipt}\n`),
    element("p", { class: "hash" }, [`Execution hash ${result.execution_hash}`]),
  ];
}

/**
 * @param {string} file
 * @param {Verification} found
 * @returns {HTMLElement[]}
 */
export function shownVerification(file, found) {
  const extent = `${file}: ${found.receipts} receipt${found.receipts === 1 ? "" : "s"}.`;
  const held = found.replay.not_replayed ? verdict("undetermined", "Consistent, but not replayed", extent) : verdict("pass", "Verified", extent);
  return [
    found.valid ? held : verdict("fail", "Not verified", extent),
    ...bullets("What is wrong", found.faults.slice(0, MOST_ITEMS).map(({ place, cause }) => `${place.replace("body", () => file)}: ${cause}`)),
    ...section("What was checked", found.findings, () => terms("topics", found.findings.map(({ topic, text }) => [topic, text]))),
    ...bullets("Not established", found.not_established),
  ];
}
