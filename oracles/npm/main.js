// Answers the question named on the command line for each JSON line on standard input.

import { argv, stdin, stdout } from "node:process";
import { createInterface } from "node:readline";
import { Refusal } from "./refusal.js";

/** @type {{answer: (input: unknown) => object | Promise<object>}} */
const { answer } = await import(`./questions/${argv[2]}.js`);

for await (const line of createInterface({ input: stdin })) {
  let reply;
  try {
    reply = await answer(JSON.parse(line));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = { refused: error.message };
  }
  stdout.write(`${JSON.stringify(reply, (_, value) => (typeof value === "bigint" ? `${value}` : value))}\n`);
}
