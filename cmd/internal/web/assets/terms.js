// The terms on which the board lands and undoes, as a person sees them before anything runs.

import { moment } from "./clock.js";
import { command, el, withCode } from "./dom.js";

/** @type {Record<Terms["style"], string>} */
const STYLES = { merge: "", squash: "Each item is squashed into one commit.", pr: "Each item gets a pull request." };

/**
 * Reports whether the terms have a command that the last run was given, and the config does not name.
 * @param {Terms} terms
 */
export const runsCommandOfRun = ({ from_run }) => from_run.some((name) => ["check", "setup", "reviewer"].includes(name));

/**
 * Reports whether the terms are anything but a check from the config.
 * @param {Terms} terms
 */
export const maySurprise = ({ check, from_run, left_out }) => !check || from_run.length > 0 || Boolean(left_out);

/**
 * The fields with which a request says which terms the person was shown.
 * @param {Terms} terms
 * @param {boolean} merges
 * @returns {AgreedTerms}
 */
export const fieldsOf = (terms, merges) => ({ terms_tag: terms.tag, no_check: merges && !terms.check });

/**
 * @param {Terms} terms
 * @param {boolean} judged whether the work is an agent's, so that a reviewer and a style apply
 */
export function termsView(terms, judged) {
  const { check, setup, reviewer, sandbox, push, style, from_run, run, left_out } = terms;
  /**
   * @param {string} name
   * @param {string} title
   * @param {import("./dom.js").Child} value
   */
  const row = (name, title, value) => {
    const source = from_run.includes(name) && el("span", { class: "tag" }, "last run");
    return value ? [el("dt", {}, title), el("dd", {}, value, " ", source)] : [];
  };
  const code = (/** @type {string} */ line) => line && el("code", {}, line);
  const rows = [
    ...row("check", "Check", code(check)),
    ...row("setup", "Set-up", code(setup)),
    ...row("reviewer", "Reviewer", judged && code(reviewer)),
    ...row("sandbox", "Sandbox", sandbox && "Commands are confined."),
    ...row("style", "Style", judged && STYLES[style]),
    ...row("push", "Push", push && "The target is pushed to its upstream."),
  ];
  const untested = !check && style !== "pr";
  return [
    untested && el("p", {}, ...withCode("No check is set, so nothing tests the result. To set one, add `check: COMMAND` to .kiwi/config.yaml.")),
    rows.length > 0 && el("dl", { class: "facts terms" }, ...rows),
    run && el("p", { class: "muted" }, "That run was started ", run.by && `by ${run.by} `, "at ", moment(run.at), "."),
    left_out && el("div", {}, el("p", { class: "muted" }, "The last landing here had flags that the board does not use:"), command(left_out)),
  ];
}
