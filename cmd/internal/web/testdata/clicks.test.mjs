import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

/** Clicks twice in one place, as a double click does, with the page's answer to the first between the two. */
async function doubleClick(s, locator, between) {
  const { x, y, width, height } = await locator.boundingBox();
  await s.page.mouse.click(x + width / 2, y + height / 2);
  await between();
  await s.page.mouse.down({ clickCount: 2 });
  await s.page.mouse.up({ clickCount: 2 });
}

/** Has some agents give their items up, with work left. */
function abandon(s, ...ids) {
  for (const id of ids) {
    const agent = s.agent(id);
    agent.commit({ [id + ".txt"]: "half\n" });
    agent.tool("release", id);
  }
}

/** Returns the routes that the page writes to from now on. */
function writes(s) {
  const routes = [];
  s.page.on("request", (request) => request.method() === "GET" || routes.push(request.url().split("/").at(-1)));
  return routes;
}

test("a double click does not press what takes its button's place", async (t) => {
  const s = await stage(t, { a: [], b: [], c: [], d: [], e: [] });
  abandon(s, "a", "b", "c", "d", "e");
  await s.open("?item=a");
  const sent = writes(s);
  const sheet = s.page.locator("#sheet");
  await s.button("Offer again", sheet).waitFor();
  await doubleClick(s, s.button("Offer again", sheet), () => s.button("Offer again", sheet).waitFor({ state: "detached" }));
  await s.sees("A double click counts once");
  await s.page.keyboard.press("Escape");

  await doubleClick(s, s.button("Offer again b"), () => s.card("ready", "b").waitFor());
  // A click of its own counts, however soon it comes, and so does a key.
  await s.button("Offer again c").click();
  await s.card("ready", "c").waitFor();
  await s.button("Offer again d").press("Enter");
  await s.card("ready", "d").waitFor();
  assert.deepEqual(sent, ["reoffer", "reoffer", "reoffer", "reoffer"]);

  await doubleClick(s, s.card("ready", "a"), () => s.button("Claim", sheet).waitFor());
  assert.ok(await sheet.isVisible(), "the second click fell beside the open card");
  await s.button("Claim", sheet).focus();
  await s.page.keyboard.down("Enter");
  await s.button("Renew", sheet).waitFor();
  await s.page.keyboard.down("Enter");
  await s.page.keyboard.up("Enter");
  await s.button("Release", sheet).click();
  await s.sees("Released a");
  assert.equal(sent.length, 6, "a key that is held down counts once");

  await doubleClick(s, s.page.locator("[aria-label='Offer again e']"), () => sheet.waitFor({ state: "hidden" }));
  assert.equal(sent.length, 6, "the first click closed the open card, and the second went through");

  await s.button("1 abandoned").dblclick();
  assert.equal(await s.button("1 abandoned").getAttribute("aria-pressed"), "false", "a switch takes every click");
});

test("nor does a double tap, where the browser does not count taps", async (t) => {
  const s = await stage(t, { a: [] });
  await s.open();
  await s.button("Claim a").waitFor();
  const sent = writes(s);
  await s.button("Claim a").evaluate((button) => {
    const tap = () => [new PointerEvent("pointerdown", { pointerType: "touch" }), new MouseEvent("click", { detail: 1, bubbles: true })];
    for (const event of [...tap(), ...tap()]) button.dispatchEvent(event);
  });
  await s.card("in_progress", "a").waitFor();
  assert.deepEqual(sent, ["claim"]);
});

test("what is next in a filter is in that filter", async (t) => {
  const s = await stage(t, { urgent: ["status: todo\npriority: 2"], cache: ["status: todo\npriority: 2\norder: 9"], warm: ["status: todo\npriority: 2"], left: [] });
  abandon(s, "left");
  await s.open("?priority=2&q=warm");
  const next = s.panel("Next up");
  await s.sees("Next up in this filter", next);
  assert.equal(await next.getByRole("link").textContent(), "warm");
  await s.sees("next", s.card("ready", "warm"));
  await s.open("?stuck=lapsed");
  await s.sees("Nothing in this filter can be taken", next);
});
