import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

const prompt = (s) => s.page.getByRole("dialog", { name: "Enter the token" });

/** Types into whatever has the focus, so it fails if anything covers the prompt. */
async function enter(s, token) {
  await prompt(s).waitFor();
  await s.page.keyboard.type(token);
  await s.page.keyboard.press("Enter");
  await s.page.locator("input[type=password]").waitFor({ state: "detached" });
}

test("asks for the token on a link to a card, and then opens the card", async (t) => {
  const s = await stage(t, { sso: ["status: todo", "Use OIDC."] }, { env: { KIWI_TOKEN: "the-first-token-here" } });
  const sheet = s.page.locator("#sheet");
  await s.page.goto(s.url + "/?item=sso");
  await s.button("Cancel", prompt(s)).click();
  await s.button("Enter the token", sheet).click();
  await enter(s, "the-first-token-here");
  await s.sees("Use OIDC.", sheet);
});

test("asks for a new token as soon as the server is back, and keeps what was typed", async (t) => {
  const s = await stage(t, { sso: ["status: todo", "Use OIDC."] });
  // The page then never looks by itself, so only the loss of its connection can bring the prompt.
  await s.page.addInitScript(() => {
    const later = setTimeout;
    globalThis.setTimeout = (run, delay) => (new Error().stack.includes("poll") ? 0 : later(run, delay));
  });
  await s.open("?item=sso");
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  await form.getByLabel("Text").fill("Half a thought");
  await s.stop();
  await s.start({ KIWI_TOKEN: "the-second-token-here" });
  await enter(s, "the-second-token-here");
  await s.page.keyboard.type(", and the rest");
  assert.equal(await form.getByLabel("Text").inputValue(), "Half a thought, and the rest");

  await s.stop();
  await s.start({ KIWI_TOKEN: "the-third-token-here" });
  await s.button("Cancel", prompt(s)).click();
  await s.button("Save", form).click();
  await enter(s, "the-third-token-here");
  await s.button("Save", form).click();
  await form.waitFor({ state: "hidden" });
  assert.match(s.read("sso"), /Half a thought, and the rest/);
});
