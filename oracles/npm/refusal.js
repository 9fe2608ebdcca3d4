// Tells an oracle's own "no" from a fault in this folder, which must stop the run instead of passing as a refusal.

export class Refusal extends Error {}

/**
 * Runs library code, and turns only the expected errors into refusals.
 * @template T
 * @param {RegExp} expected matched against the error's name and message
 * @param {() => T} action
 * @returns {T}
 */
export function refusingOn(expected, action) {
  try {
    return action();
  } catch (error) {
    const [reason] = expected.exec(String(error)) ?? [];
    throw reason === undefined ? error : new Refusal(reason);
  }
}
