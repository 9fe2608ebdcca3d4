// A file that was dropped or chosen: receipts are verified, and anything else gets a report.

import { request } from "./api.js";
import { download, element } from "./dom.js";
import { shownVerification } from "./result.js";

const PEEK_BYTES = 1 << 20;

/**
 * Options as a command line has them, so that the advice in an error can be pasted in.
 * @param {string} typed
 * @returns {string[][]}
 */
function optionsIn(typed) {
  const words = (typed.match(/(?:'[^']*'|"[^"]*"|\S)+/g) ?? []).map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  const pairs = [];
  for (let index = 0; index < words.length; index += 2) pairs.push([(words[index] ?? "").replace(/^--/, ""), words[index + 1] ?? ""]);
  return pairs;
}

/**
 * @param {File} file
 * @param {string} tool
 * @param {string} options
 * @returns {Promise<HTMLElement[]>}
 */
export async function shownFile(file, tool, options) {
  const start = await file.slice(0, PEEK_BYTES).text();
  if (/^\s*[[{]/.test(start) && /"(execution_hash|policy_parameters|output_payload)"\s*:/.test(start)) {
    return shownVerification(file.name, await (await request("/verify", file)).json());
  }
  const query = new URLSearchParams([["name", file.name], ...optionsIn(options)]);
  const report = await (await request(`/tools/${encodeURIComponent(tool)}/report?${query}`, file)).text();
  return [download("Download the report", `${file.name}.html`, report), element("iframe", { title: "Report", sandbox: "", srcdoc: report })];
}
