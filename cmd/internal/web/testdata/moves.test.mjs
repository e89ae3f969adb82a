import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

test("offers to land finished work that is dropped on Done, and to offer lapsed work again", async (t) => {
  const s = await stage(t, { sso: [], scim: [] }, { config: "check: test -f sso.txt\n" });
  s.agent("sso").finish();
  s.agent("scim").commit({ "scim.txt": "half\n" });
  await s.stop();
  await s.start({ KIWI_NOW: "2026-10-19T12:00:00Z" });
  await s.open();

  await s.card("in_progress", "scim").dragTo(s.column("done"));
  await s.sees("agent:scim left unmerged commits");
  await s.button("Offer again", s.page.getByRole("dialog")).click();
  await s.sees("unfinished", s.card("ready", "scim"));
  assert.deepEqual(s.tool("claims").claims, []);
  assert.equal(s.git("-C", s.tool("next", "--worktree", "--actor", "agent:second").worktree, "show", "HEAD:scim.txt"), "half");

  await s.card("review", "sso").dragTo(s.column("done"));
  await s.button("Land", s.page.getByRole("dialog", { name: "Land sso?" })).click();
  await s.card("done", "sso").waitFor();
  assert.equal(s.git("show", "HEAD:sso.txt"), "sso");
  assert.equal(s.git("status", "--porcelain"), "");
});

test("marks a move as uncommitted until the command that it shows is run, or the edit undone", async (t) => {
  const s = await stage(t, { sso: [], scim: [] });
  await s.open();
  await s.card("ready", "sso").dragTo(s.column("blocked"));
  await s.sees("uncommitted", s.card("blocked", "sso"));
  s.shell(await s.page.locator("#uncommitted code").textContent());
  await s.page.locator("#uncommitted").waitFor({ state: "hidden" });
  assert.match(s.git("show", "HEAD:tasks/sso.md"), /status: blocked/);

  await s.card("ready", "scim").dragTo(s.column("done"));
  await s.sees("uncommitted", s.card("done", "scim"));
  assert.equal(await s.page.getByText("awaiting merge").count(), 0);
  await s.sees("Nothing waits to land");
  await s.sees("Nothing needs you");
  s.git("checkout", "--", "tasks/scim.md");
  await s.card("ready", "scim").waitFor();
  assert.doesNotMatch(JSON.stringify(s.tool("report")), /no branch/);
});

test("does not move a card that was finished while the question was open", async (t) => {
  const s = await stage(t, { sso: [] });
  const agent = s.agent("sso");
  await s.open();
  await s.card("in_progress", "sso").dragTo(s.column("ready"));
  await s.button("Move anyway").waitFor();
  agent.finish();
  await s.button("Move anyway").click();
  await s.sees("Not moved: sso was claimed, finished or given up meanwhile");
  assert.equal(s.tool("show", "sso").awaiting_merge.actor, "agent:sso");
});

test("takes quick keys in turn, says when a move changes nothing, and drops a card through a notice", async (t) => {
  const s = await stage(t, { sso: [], limits: [], scim: ["status: todo\nblocked_by: [limits]"] });
  await s.open();
  await s.card("ready", "sso").getByRole("link").focus();
  await s.page.keyboard.press("Shift+ArrowRight");
  await s.page.keyboard.press("Shift+ArrowRight");
  await s.card("review", "sso").waitFor();

  await s.card("blocked", "scim").dragTo(s.column("ready"));
  await s.sees("Nothing changed: scim already has that status");

  const [notice, done] = [await s.page.locator(".toast").boundingBox(), await s.column("done").boundingBox()];
  const targetPosition = { x: notice.x + notice.width - 60 - done.x, y: notice.y + 20 - done.y };
  await s.card("ready", "limits").dragTo(s.column("done"), { targetPosition, force: true });
  await s.card("done", "limits").waitFor();
});

test("renews by the lease's own length, claims once for a double click, and keeps a claimed card's problem in sight", async (t) => {
  const s = await stage(t, { long: [], first: ["priority: 1"], second: ["priority: 2"], scim: ["blocked_by: [long]"] });
  s.tool("claim", "long", "--lease", "8h");
  await s.open("?item=long");
  await s.button("Renew").click();
  await s.sees("Renewed long");
  assert.equal(s.tool("show", "long").claim.expires_at, "2026-10-19T17:00:00Z");
  await s.page.keyboard.press("Escape");

  await s.button("Claim first").click();
  await s.button("Claim second").hover();
  await s.page.mouse.down({ clickCount: 2 });
  await s.page.mouse.up({ clickCount: 2 });

  await s.card("blocked", "scim").getByRole("link").press("c");
  await s.button("Claim anyway").click();
  await s.sees("It waits on long", s.card("in_progress", "scim"));
  assert.deepEqual(s.tool("claims").claims.map(({ id }) => id), ["first", "long", "scim"]);
});

test("keeps a lapsed or stale card's problem in sight once it is claimed, and its work out of Done", async (t) => {
  const s = await stage(t, { scim: [] });
  s.write("audit", `planning_scope_refs: [auth/]\nplanned_base_sha: ${s.git("rev-parse", "HEAD")}`);
  s.file("auth/log.go", "package auth\n");
  s.commit("Log");
  s.agent("scim").commit({ "scim.txt": "half\n" });
  await s.stop();
  await s.start({ KIWI_NOW: "2026-10-19T12:00:00Z" });
  await s.open();
  for (const [column, id, problem] of [["ready", "audit", "Its plan is stale"], ["in_progress", "scim", "agent:scim left unmerged commits"]]) {
    await s.card(column, id).getByRole("link").press("c");
    await s.button("Claim anyway").click();
    await s.sees("You", s.card("in_progress", id));
    await s.sees(problem, s.card("in_progress", id));
  }
  await s.card("in_progress", "scim").dragTo(s.column("done"));
  await s.sees("scim is not finished");
  assert.match(s.read("scim"), /status: todo/);
});

test("gives a lapsed card advice that, run as shown, leaves the item to an agent", async (t) => {
  const s = await stage(t, { scim: [] });
  s.agent("scim").commit({ "scim.txt": "half\n" });
  const later = "KIWI_NOW=2026-10-19T12:00:00Z ";
  const { hint } = JSON.parse(s.shell(later + "git pull-work board --json")).stuck[0].cards[0].stuck;
  s.shell(later + hint.split("`")[1]);
  await s.open();
  await s.card("ready", "scim").waitFor();
  assert.deepEqual(s.tool("claims").claims, []);
  assert.equal(s.git("-C", s.tool("next", "--worktree", "--actor", "agent:second").worktree, "show", "HEAD:scim.txt"), "half");
});
