import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import test from "node:test";
import { stage } from "./stage.mjs";

const FINISH = "git pull-work done && git add -A && git commit -qm Work";

test("keeps what came back and why in the Landing panel, with the log of its failed check", async (t) => {
  const check = "check: |\n  if [ -e bad.txt ]; then echo 'bad <i>news</i>'; exit 1; fi\n";
  const s = await stage(t, { bad: [], idle: [], unproved: ["status: todo\nverify: ['echo no proof; false']"] }, { config: check });
  s.agent("bad").finish();
  s.agent("unproved").finish();
  const idle = s.agent("idle");
  idle.tool("done");
  idle.commit({});
  await s.open();
  await once(s.spawn("land"), "exit");
  // A later attempt's log is the item's newest.
  await once(s.spawn("run", "bad", "--worktree", "--", "sh", "-c", "echo the agent speaks; exit 1"), "exit");

  const panel = s.panel("Landing");
  const row = (id) => panel.getByRole("listitem").filter({ has: s.page.getByRole("link", { name: id, exact: true }) });
  const readsLog = async (button, text) => {
    await button.click();
    await s.sees(text, s.page.getByRole("log"));
    await s.page.keyboard.press("Escape");
  };
  await s.sees("failed the check", row("bad"));
  await s.page.reload();
  await s.sees("the check exited 1", row("bad"));
  await s.sees("changes nothing but", row("idle"));
  await readsLog(s.button("Read the log of bad", panel), "bad <i>news</i>");
  await readsLog(s.button("Read the log of unproved", panel), /\nno proof/);
  for (const [id, text] of [["bad", "bad <i>news</i>"], ["unproved", /\nno proof/]]) {
    for (const tab of ["", "changes"]) {
      await s.open(`?item=${id}&tab=${tab}`);
      await readsLog(s.button("Read the log", s.page.locator("#sheet")), text);
    }
  }

  await s.open("?item=bad");
  await s.button("Offer again", s.page.locator("#sheet")).click();
  await s.sees("bad is offered again");
  await s.open();
  await s.sees("unfinished", s.card("ready", "bad"));
  await s.sees("failed the check", row("bad"));
  s.agent("unproved").finish({ "proof.txt": "" });
  await s.sees("queued", row("unproved"));
  assert.equal(await row("unproved").count(), 1);
  s.tool("set", "idle", "status=cancelled");
  s.commit("Cancel");
  await row("idle").waitFor({ state: "detached" });
});

test("tells the next agent that work which is offered again is unfinished, and how it ended", async (t) => {
  const s = await stage(t, { sso: [] });
  await once(s.spawn("run", "--worktree", "--", "sh", "-c", "echo half >sso.txt; echo out of ideas; exit 1"), "exit");
  await s.open("?item=sso");
  await s.button("Offer again", s.page.locator("#sheet")).click();
  await s.sees("sso is offered again");
  await s.sees("Nothing waits to land", s.panel("Landing"));

  await once(s.spawn("run", "--worktree", "--", "sh", "-c", 'cp "$KIWI_PROMPT" "$0"', s.cwd + "/.git/prompt"), "exit");
  const prompt = fs.readFileSync(s.cwd + "/.git/prompt", "utf8");
  assert.doesNotMatch(prompt, /was finished, but|uncommitted\)/);
  assert.match(prompt, /The work on sso is not finished/);
  assert.match(prompt, /out of ideas/);
});

test("credits the fleet and its agents with what a run did, and a person with the rest", async (t) => {
  const s = await stage(t, { merged: [], squashed: [] }, { config: "check: test ! -e bad\n" });
  const agent = `if test -e bad; then rm bad; else touch bad; fi; echo more >>$KIWI_ITEM.txt; ${FINISH}`;
  await once(s.spawn("run", "merged", "--land", "--", "sh", "-c", agent), "exit");
  await once(s.spawn("run", "squashed", "--land", "--squash", "--", "sh", "-c", agent), "exit");
  const person = s.git("config", "user.name");
  const history = async (id) => {
    await s.open("?item=" + id);
    await s.sees("Start", s.panel("History"));
    return s.panel("History").locator("li span:has(strong)").allInnerTexts();
  };
  const ofPerson = (lines) => lines.filter((line) => line.startsWith(person) || line.startsWith("human:"));

  for (const id of ["merged", "squashed"]) {
    const lines = await history(id);
    assert.equal(ofPerson(lines).length, 1, lines.join("\n"));
    for (const line of [/^fleet landed/m, /^fleet returned/m, /^agent:run-\S+ committed/m]) assert.match(lines.join("\n"), line);
  }
  // Another clone has only the commits.
  fs.rmSync(s.cwd + "/.git/kiwi/journal.jsonl");
  for (const id of ["merged", "squashed"]) assert.equal(ofPerson(await history(id)).length, 1);
});
