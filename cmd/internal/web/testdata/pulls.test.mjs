import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

const { ORIGIN, GITHUB_API_URL, GH_TOKEN, STRANGER_TOKEN } = process.env;

test("proposes finished work, links to its pull request, and finds it merged", async (t) => {
  const s = await stage(t, { sso: [] }, { origin: ORIGIN, config: "land: {style: pr}\n" });
  s.agent("sso").finish();
  await s.open();
  await s.button("Propose 1").click();
  await s.sees("In review on GitHub: sso");
  await s.sees("pull request", s.panel("Landing"));

  await s.button("Review sso").click();
  const link = s.page.locator("#sheet").getByRole("link", { name: "/acme/widgets/pull/" });
  const number = (await link.getAttribute("href")).split("/").at(-1);
  const merge = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/pulls/${number}/merge`, { method: "PUT", body: "{}", headers: { Authorization: "Bearer " + GH_TOKEN } });
  assert.equal(merge.status, 200);
  await s.page.keyboard.press("Escape");
  await s.sees("once that is done, press Ask GitHub", s.panel("Needs you"));
  await s.button("Ask GitHub about all pull requests", s.panel("Landing")).click();
  await s.sees("Landed sso");
  assert.equal(s.git("show", "HEAD:sso.txt"), "sso");
});

test("links an issue's card to the issue, and names no file", async (t) => {
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  const { id, url } = s.tool("new", "Add SSO");
  await s.open("?item=" + id);
  assert.equal(await s.panel("Fields").getByRole("link").getAttribute("href"), url);
  assert.equal(await s.panel("Fields").getByText("File", { exact: true }).count(), 0);
});

test("edits an issue's text and labels, and leaves its comments alone", async (t) => {
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  const { id } = s.tool("new", "Add OIDC", "--body", "Old text.", "--priority", "1");
  s.tool("note", id, "Mind the cache.");
  await s.open("?item=" + id);
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit " + id });
  assert.equal(await form.getByLabel("Text").inputValue(), "Old text.");
  await form.getByLabel("Text").fill("New text.");
  await form.getByLabel("Labels").fill("ready, auth");
  await s.button("Save").click();
  await s.sees("is now 3");
  await s.sees("New text.", s.page.locator("#sheet"));
  const { body, labels } = s.tool("show", id);
  assert.match(body, /^\s*New text\.\s+## Comments\s+[^#]*Mind the cache\.\s*$/);
  assert.deepEqual(labels.toSorted(), ["auth", "ready"]);
});

test("withholds a stranger's issue until a person moves it to Ready", async (t) => {
  const issue = { title: "Mend the cache", body: "It is stale.", labels: ["ready"] };
  const made = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/issues`, { method: "POST", body: JSON.stringify(issue), headers: { Authorization: "Bearer " + STRANGER_TOKEN } });
  const id = String((await made.json()).number);
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  await s.open("?item=" + id);
  await s.sees("Unvouched issue by stranger", s.page.locator("#sheet"));
  assert.equal(await s.page.getByText("It is stale.").count(), 0);
  await s.button("Move to…").click();
  await s.button("Ready").click();
  await s.sees("It is stale.", s.page.locator("#sheet"));
  assert.equal(s.tool("show", id).ready, true);
});
