// No form loses a word: neither the person's, nor what was written elsewhere meanwhile.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { stage } from "./stage.mjs";

/** Cuts the connection of the next request to a route, before or after the server has acted on it. */
function dropNext(s, route, { arrives }) {
  const drop = async (request) => {
    if (arrives) await request.fetch();
    await request.abort("connectionreset");
  };
  return s.page.route("**/api/work/" + route, drop, { times: 1 });
}

test("edits the copy in the worktree where the person holds the item, and asks before editing another's", async (t) => {
  const s = await stage(t, { sso: ["status: todo", "Plan."], held: [] });
  const { worktree } = s.tool("next", "sso", "--worktree");
  const copy = () => fs.readFileSync(worktree + "/tasks/sso.md", "utf8");
  s.tool("-C", worktree, "note", "sso", "My findings");
  s.tool("claim", "held", "--actor", "agent:builder-1");
  await s.open("?item=sso");
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  const text = form.getByLabel("Text");
  assert.match(await text.inputValue(), /My findings/);
  await s.sees(worktree, form);
  await text.fill((await text.inputValue()).replace("Plan.", "Better plan."));
  await s.button("Save").click();
  await s.sees("Saved sso");
  assert.match(copy(), /Better plan\.[^]*My findings/);
  await s.button("Move to…").click();
  await s.button("Blocked", s.page.getByRole("dialog", { name: "Move sso to" })).click();
  await s.sees(/Moved sso|Set the status of sso/);
  assert.match(copy(), /status: blocked/);

  await s.open("?item=held");
  await s.button("Edit…").click();
  await s.sees("agent:builder-1 holds held");
  await s.button("Edit anyway").click();
  await s.page.getByLabel("Title").fill("  ");
  await s.button("Save").click();
  await s.sees("The title is empty");
});

test("keeps or shows all that changed elsewhere, through several clashes and in a draft", async (t) => {
  const s = await stage(t, { sso: ["title: SSO", "One.\n\nTwo."] });
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  const text = form.getByLabel("Text");
  await s.open("?item=sso");
  await s.button("Edit…").click();
  await form.getByLabel("Title").fill("My title");
  s.write("sso", "title: Their title\nlabels: [auth]", "One.\n\nTwo, with care.");
  await s.button("Save").click();
  await s.sees("Their title", form.locator(".said"));
  await s.button("Save").dispatchEvent("keydown", { key: "Enter", ctrlKey: true, repeat: true });
  assert.equal(await s.button("Save").isEnabled(), true, "a key that is held down saves nothing");
  assert.match(s.read("sso"), /Their title/);
  assert.equal(await text.inputValue(), "One.\n\nTwo, with care.\n");
  assert.equal(await form.getByLabel("Labels").inputValue(), "auth");

  await text.fill("One, first.\n\nTwo, with care.\n");
  s.write("sso", "title: Their last title\nlabels: [auth]", "One.\n\nTwo, with care.\n\nThree.");
  await s.button("Replace theirs").click();
  await s.sees("Their last title", form);
  await s.button("Replace theirs").click();
  await s.sees("Saved sso");
  assert.equal(s.read("sso"), "---\ntitle: My title\nlabels: [auth]\n---\nOne, first.\n\nTwo, with care.\n\nThree.\n");

  await s.button("Edit…").click();
  await text.fill("My draft.");
  await s.page.keyboard.press("Escape");
  s.write("sso", "title: Newer", "Newer text.");
  await s.button("Edit…").click();
  await s.sees("Newer text.", form.locator(".said"));
  assert.equal(await text.inputValue(), "My draft.");
  assert.equal(await form.getByLabel("Title").inputValue(), "Newer");
});

test("on a Backlog.md board, hides and keeps the plan, and offers only its priorities", async (t) => {
  const s = await stage(t, {});
  await s.stop();
  s.file("backlog/config.yml", "project_name: app\n");
  s.file("backlog/tasks/.keep", "");
  s.commit("Use Backlog.md");
  const { id, path } = s.tool("new", "Audit", "--scope", "auth/");
  await s.start();
  await s.open("?item=" + id);
  await s.button("Edit…").click();
  assert.doesNotMatch(await s.page.getByLabel("Text").inputValue(), /pull-work/);
  await s.page.getByLabel("Text").fill("All new.");
  fs.renameSync(`${s.cwd}/${path}`, `${s.cwd}/${path.replace("Audit", "Renamed")}`);
  await s.button("Save").click();
  await s.sees("Saved " + id);
  assert.deepEqual(s.tool("show", id).scope, ["auth/"]);
  assert.equal(s.tool("drift", id).planned_base_sha, s.git("rev-parse", "HEAD"));

  await s.open();
  await s.button("New task").click();
  const priority = s.page.getByRole("dialog").getByLabel("Priority");
  await priority.waitFor();
  assert.deepEqual(await priority.locator("option").allTextContents(), ["P2", "P3", "P4"]);
});

test("a second Add makes no duplicate, whether or not the first arrived", async (t) => {
  const s = await stage(t, { sso: [] });
  const form = s.page.getByRole("dialog", { name: "New task" });
  const audits = () => s.tool("list").items.filter(({ title }) => title === "Audit").length;
  const addWithoutAnswer = async (arrives) => {
    await s.button("New task").click();
    await form.getByLabel("Title").fill("Audit");
    await dropNext(s, "new", { arrives });
    await s.button("Add").click();
    await form.getByRole("alert").waitFor();
  };
  await s.open();
  await addWithoutAnswer(true);
  await s.stop();
  s.write("later", "title: After the restart");
  await s.start();
  await s.sees("After the restart");
  assert.match(await form.getByRole("alert").textContent(), /did not answer/);
  await s.button("Add").click();
  await s.sees("Added audit");
  assert.equal(audits(), 1);

  await addWithoutAnswer(false);
  await s.button("Add").click();
  await s.sees("Added audit-2");
  assert.equal(audits(), 2);

  await addWithoutAnswer(true);
  await form.getByLabel("Text").fill("An afterthought.");
  await s.button("Add").click();
  await s.sees("audit-3 was added by an earlier try", form);
  assert.equal(audits(), 3);
  await s.button("Add").click();
  await s.sees("Added audit-4");
  assert.match(s.read("audit-4"), /An afterthought/);
});

test("a save, a correction, an answer and a rejection can each be sent again after a lost answer", async (t) => {
  const s = await stage(t, { sso: [], broken: ["title: ["], asks: [], done: [] });
  s.agent("asks").tool("ask", "Which provider?");
  s.agent("done").finish();
  for (const [item, opens, label, route, accept, result] of [
    ["sso", "Edit…", "Text", "edit", "Save", "Saved sso"],
    ["broken", "Edit…", "tasks/broken.md", "correct", "Save", "Saved broken"],
    ["asks", "Answer…", "Your answer", "answer", "Send the answer", "Answered."],
    ["done", "Reject…", "Feedback", "reject", "Reject", "Rejected done"],
  ]) {
    await s.open("?item=" + item);
    await s.button(opens, s.page.locator("#sheet header")).click();
    await s.page.getByLabel(label).fill("My words.");
    await dropNext(s, route, { arrives: true });
    await s.button(accept).click();
    await s.page.locator("dialog.ask").getByRole("alert").waitFor();
    await s.button(accept).click();
    await s.sees(result);
  }
  assert.equal(s.tool("show", "done").returned.attempts, 1);
});

test("says that a deleted page can still be claimed, and how to get it back", async (t) => {
  const s = await stage(t, { sso: [], gone: [] });
  await s.open();
  fs.rmSync(s.cwd + "/tasks/gone.md");
  const banner = s.page.locator("#deleted");
  await s.sees("tasks/gone.md is deleted", banner);
  s.shell(await banner.locator(".command code").textContent());
  await s.card("ready", "gone").waitFor();

  s.git("rm", "-q", "tasks/gone.md");
  await s.button("Commit").click();
  await s.button("Commit", s.page.getByRole("dialog")).click();
  await s.sees("Committed 1 page");
  await banner.waitFor({ state: "hidden" });
});
