import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { stage } from "./stage.mjs";

test("adds a task, and keeps what was typed when the form is left", async (t) => {
  const s = await stage(t, { sso: [] });
  const { page } = s;
  await s.open();
  await s.button("New task").click();
  await page.getByLabel("Title").fill("Audit <b>sign-ins</b>");
  await page.keyboard.press("Escape");
  await s.button("New task").click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Text").fill("Keep them for a year.");
  await form.getByLabel("Priority").selectOption("1");
  await form.getByLabel("Waits for").fill("sso");
  await form.getByLabel("Labels").fill("auth, compliance");
  await s.button("Add").click();

  await s.sees("Audit <b>sign-ins</b>", s.column("blocked"));
  const { id, priority, labels, blocked_by } = s.tool("list").items.find(({ id }) => id !== "sso");
  assert.deepEqual([priority, labels, blocked_by], [1, ["auth", "compliance"], ["sso"]]);
  assert.match(s.read(id), /Keep them for a year\./);
});

test("edits only what was changed, and never overwrites another's edit in silence", async (t) => {
  const s = await stage(t, { sso: ["title: SSO # kept\nlabels:\n  - auth", "Old text."], broken: ["title: ["] });
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  await s.open("?item=sso");
  await s.button("Edit…").click();
  await form.getByLabel("Text").fill("My text.");
  await form.getByLabel("Milestone").fill("v2");
  s.write("sso", "title: SSO # kept\nlabels:\n  - auth\nrisk: low", "Their text.");
  await s.button("Save").click();
  await s.sees("Their text.", form);
  assert.match(s.read("sso"), /Their text/);
  await s.button("Replace theirs").click();
  await s.sees("Saved sso");
  assert.equal(s.read("sso"), "---\ntitle: SSO # kept\nlabels:\n  - auth\nrisk: low\nmilestone: v2\n---\nMy text.\n");

  await s.page.keyboard.press("Escape");
  await s.button("Correct broken").click();
  await s.page.getByLabel("tasks/broken.md").fill("---\ntitle: Mended\n---\n");
  await s.button("Save").click();
  await s.sees("Mended", s.card("ready", "broken"));
});

test("shows what made a plan stale, and replans it", async (t) => {
  const s = await stage(t, {});
  s.write("audit", `planning_scope_refs: [auth/]\nplanned_base_sha: ${s.git("rev-parse", "HEAD")}`);
  s.commit("Plan");
  s.file("auth/log.go", "package auth // JSON now\n");
  s.commit("Log in JSON");
  s.file("web/page.go", "package web\n");
  s.commit("Restyle");
  await s.open();

  await s.button("See why audit").click();
  const why = s.panel("What changed since it was planned");
  await s.sees("Log in JSON", why);
  await s.sees("+package auth // JSON now", why);
  assert.equal(await why.getByText(/Restyle|page\.go/).count(), 0);
  await s.button("Replan").click();
  await why.waitFor({ state: "hidden" });
  assert.equal(s.tool("drift", "audit").classification, "fresh");
});

async function commitListed(s) {
  await s.button("Commit").click();
  await s.button("Commit", s.page.getByRole("dialog")).click();
}

test("commits pages and nothing else, as the hooks allow, and only to the target", async (t) => {
  const s = await stage(t, { sso: [], gone: [], held: [] });
  s.tool("hooks", "install");
  s.file("code.txt", "staged\n");
  s.git("add", "code.txt");
  s.file("tasks/notes.txt", "no page\n");
  s.git("rm", "-q", "tasks/gone.md");
  s.write("sso", "status: blocked");
  s.write("[new]*", "title: New");
  s.tool("claim", "held", "--actor", "agent:builder-1");
  s.write("held", "title: Mine now");
  await s.open("?item=sso");
  await s.button("Commit", s.page.locator("#sheet")).click();
  await s.sees("Committed 1 page");
  assert.equal(s.git("show", "--name-only", "--format=%s"), "Update sso\n\ntasks/sso.md");

  await s.page.keyboard.press("Escape");
  await s.sees("3 uncommitted pages");
  await s.sees("Nothing needs you");
  await commitListed(s);
  await s.sees("Committed 2 pages");
  await s.sees("Left out tasks/held.md, which agent:builder-1 holds", s.page.locator("#toasts"));
  await s.sees("agent:builder-1 holds tasks/held.md", s.page.locator("#uncommitted"));
  assert.equal(await s.button("Commit").count(), 0);
  s.git("checkout", "--", "tasks/held.md");
  assert.equal(s.git("status", "--porcelain"), "A  code.txt\n?? tasks/notes.txt");

  s.git("switch", "-qc", "side");
  s.write("sso");
  await s.sees("1 uncommitted page");
  assert.equal(await s.button("Commit").count(), 0);
  const refused = await s.page.request.post(s.url + "/api/work/commit", { data: {}, headers: { "X-Actor": "human:owner" } });
  assert.equal((await refused.json()).reason, "not_on_target");
});

test("commits only the pages that it listed, and no conflict or note", async (t) => {
  const s = await stage(t, { clash: ["status: todo", "Base"], sso: [], gone: [] });
  s.write("clash", "status: todo", "Stashed");
  s.git("stash", "-q");
  s.write("clash", "status: todo", "Committed");
  s.commit("Reword");
  assert.throws(() => s.git("stash", "pop", "-q"));
  s.write("sso", "status: backlog");
  s.git("add", "tasks/sso.md");
  s.write("sso", "status: blocked");
  s.write("one");
  fs.rmSync(s.cwd + "/tasks/gone.md");
  s.file("tasks/s-SUMMARY.md", "Notes\n");
  await s.open();
  await s.button("Commit").click();
  const dialog = s.page.getByRole("dialog");
  assert.deepEqual(await dialog.getByRole("listitem").allTextContents(), ["tasks/gone.md removed", "tasks/one.md added", "tasks/sso.md changed, which replaces its staged version"]);
  s.write("two");
  await s.button("Commit", dialog).click();
  await s.sees("no longer those that were shown");
  await s.sees("4 uncommitted pages");
  assert.match(await s.page.locator("#uncommitted code").textContent(), /^git add -- tasks\/one.md tasks\/sso.md tasks\/two.md && git commit .* -- tasks\/gone.md tasks\/one.md /);
  await commitListed(s);
  await s.sees("Committed 4 pages");
  assert.equal(s.git("status", "--porcelain"), "UU tasks/clash.md\n?? tasks/s-SUMMARY.md");
});

test("corrects a page in its own encoding, and refuses one that it would damage", async (t) => {
  const s = await stage(t, { sso: [] });
  const wide = (priority) => Buffer.from(`\ufeff---\r\npriority: ${priority}\r\n---\r\ncafé\r\n`, "utf16le");
  const latin = Buffer.from("---\nstatus: todo\n---\ncafé\n", "latin1");
  s.file("tasks/wide.md", wide(99));
  s.file("tasks/latin.md", latin);
  await s.open();
  await s.button("Correct latin").click();
  await s.sees("an edit here would damage it");
  const refused = await s.page.request.post(s.url + "/api/work/correct", { data: { path: "tasks/latin.md", text: "x" }, headers: { "X-Actor": "human:owner" } });
  assert.equal((await refused.json()).reason, "page_unreadable");
  assert.deepEqual(fs.readFileSync(s.cwd + "/tasks/latin.md"), latin);

  await s.button("Correct wide").click();
  const text = s.page.getByLabel("tasks/wide.md");
  await text.fill((await text.inputValue()).replace("99", "2"));
  await s.button("Save").click();
  await s.sees("Saved wide");
  assert.deepEqual(fs.readFileSync(s.cwd + "/tasks/wide.md"), wide(2));
});

test("keeps the commas in a list's members, and what was typed through an outage", async (t) => {
  const s = await stage(t, { sso: [`assignee: ["Team, Core"]\nlabels: ["x, y", z]`] });
  await s.open("?item=sso");
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  await form.getByLabel("Assignee").fill((await form.getByLabel("Assignee").inputValue()) + ", new");
  await form.getByLabel("Labels").fill((await form.getByLabel("Labels").inputValue()).replace(', "z"', ""));
  await s.stop();
  await s.button("Save").click();
  await s.sees("did not answer", form);
  await s.start();
  await s.button("Save").click();
  await s.sees("Saved sso");
  const { assignees, labels } = s.tool("show", "sso");
  assert.deepEqual([assignees, labels], [["Team, Core", "new"], ["x, y"]]);
});
