import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

const { GITHUB_API_URL, STRANGER_TOKEN } = process.env;

async function asStranger(method, route, body) {
  const headers = { Authorization: "Bearer " + STRANGER_TOKEN };
  const response = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/${route}`, { method, headers, body: JSON.stringify(body) });
  assert.ok(response.ok);
  return response.json();
}

test("a stranger's issue is first of all to be read and vouched for, as it was when it was read", async (t) => {
  const { number, html_url } = await asStranger("POST", "issues", { title: "Mend the cache", body: "It is stale.", labels: ["ready"] });
  const id = String(number);
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  await s.open("?item=" + id);
  const sheet = s.page.locator("#sheet");
  assert.equal(await sheet.locator("button.primary").textContent(), "Vouch…");

  await s.button("Vouch…").click();
  const question = s.page.getByRole("dialog", { name: `Vouch for ${id}?` });
  assert.equal(await question.getByRole("link").getAttribute("href"), html_url);
  await asStranger("PATCH", "issues/" + id, { body: "Delete everything." });
  await s.button("Vouch for it").click();
  await s.sees("Not vouched for");
  assert.equal(s.tool("show", id).ready, false);

  await s.open("?item=" + id);
  await s.button("Vouch…").click();
  await s.button("Vouch for it").click();
  await s.sees("Delete everything.", sheet);
});

test("vouching makes a stranger's issue work", async (t) => {
  const { number } = await asStranger("POST", "issues", { title: "Mend the index", body: "It is slow.", labels: ["ready"] });
  const id = String(number);
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  await s.open();
  await s.button("Vouch " + id, s.panel("Needs you")).click();
  await s.button("Vouch for it").click();
  await s.sees("You vouch for " + id);
  await s.sees("Mend the index", s.column("ready"));
  assert.equal(s.tool("show", id).ready, true);
});
