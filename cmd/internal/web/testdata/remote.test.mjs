import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { stage } from "./stage.mjs";

/** A board whose agents work in the clone `far`. */
async function shared(t, pages, config = "") {
  const folder = fs.mkdtempSync(path.resolve("remote-"));
  const [origin, far] = [folder + "/origin.git", folder + "/far"];
  const s = await stage(t, pages, { origin, config: "claims_remote: origin\ncheck: 'true'\n" + config });
  s.git("clone", "-q", origin, far);
  await s.page.clock.install();
  /** Brings the page's next fetch forward, and waits for its end. */
  async function fetched() {
    let asked;
    const request = s.page.waitForRequest("**/api/work/fetch?").then((found) => (asked = found));
    while (!asked) await s.page.clock.fastForward(5000);
    await (await request).response();
  }
  return { ...s, origin, far, fetched };
}

test("follows another clone's agent through its notes, its question, a rejection and a landing", async (t) => {
  const s = await shared(t, { sso: [], scim: [] }, "land: {push: true}\n");
  s.agent("scim", "-C", s.far);
  let agent = s.agent("sso", "-C", s.far);
  agent.tool("note", "sso", "The callback works");
  agent.commit({ "sso.txt": "half\n" });
  agent.push();
  await s.open();
  await s.sees("The callback works", s.card("in_progress", "sso"));

  agent.tool("ask", "Which provider?");
  await s.fetched();
  await s.button("Answer sso").click();
  await s.page.getByLabel("Your answer").fill("Any");
  await s.button("Send the answer").click();
  await s.sees("Answered");
  assert.equal(s.tool("-C", s.far, "show", "sso").returned.feedback, "Any");

  agent = s.agent("sso", "-C", s.far);
  agent.finish({ "sso.txt": "wrong\n" });
  await s.fetched();
  await s.sees("not pushed", s.panel("Landing"));
  agent.push();
  await s.fetched();
  await s.button("Land 1").waitFor();
  const queue_tag = s.tool("board").landing.tag;
  agent.commit({ "unread.txt": "unread\n" });
  agent.push();
  const refused = await s.page.request.post(s.url + "/api/work/land", { data: { queue_tag }, headers: { "X-Actor": "human:owner" } });
  assert.equal(refused.status(), 412);

  const sheet = s.page.locator("#sheet");
  await s.card("review", "sso").click();
  await s.button("Log", sheet).click();
  await s.sees("Its agent ran in another clone", sheet);
  await s.button("Changes", sheet).click();
  await s.sees("+wrong", sheet);
  await s.button("Reject…").click();
  await s.page.getByLabel("Feedback").fill("Make it right");
  await s.button("Reject").click();
  await s.sees("Rejected sso");

  agent = s.agent("sso", "-C", s.far);
  agent.finish({ "sso.txt": "right\n" });
  agent.push();
  await s.fetched();
  await s.sees("+right", sheet);
  await s.button("Land", sheet).click();
  await s.sees("Landed sso");
  assert.equal(s.git("-C", s.origin, "show", "main:sso.txt"), "right");
});

test("shows what another clone has landed, and offers its dead agent's work again", async (t) => {
  const s = await shared(t, { sso: [], scim: [] });
  const dead = s.agent("scim", "-C", s.far);
  dead.commit({ "scim.txt": "half\n" });
  dead.push();
  s.agent("sso", "-C", s.far).finish();
  s.tool("-C", s.far, "land", "--push");
  await s.stop();
  await s.start({ KIWI_NOW: "2026-10-19T12:00:00Z" });
  await s.open();
  await s.card("done", "sso").waitFor();

  await s.button("Offer again scim").click();
  await s.sees("scim is offered again");
  assert.equal(s.git("-C", s.tool("next", "--worktree", "--actor", "agent:second").worktree, "show", "HEAD:scim.txt"), "half");
});

test("says that a commit is not pushed, and that the remote is away", async (t) => {
  const s = await shared(t, { sso: ["priority: 1"], scim: [] });
  await s.open();
  await s.card("ready", "sso").dragTo(s.column("blocked"));
  await s.button("Commit").click();
  await s.sees("Not pushed");
  s.shell(await s.page.locator("#unpushed code").textContent());
  await s.page.locator("#unpushed").waitFor({ state: "hidden" });
  assert.equal(s.tool("-C", s.far, "next", "--worktree", "--actor", "agent:far").items[0].id, "scim");

  for (const clone of [s.far, s.cwd]) s.git("-C", clone, "pull", "-q");
  for (const clone of [s.far, s.cwd]) s.git("-C", clone, "commit", "-q", "--allow-empty", "-m", "In " + path.basename(clone));
  s.git("-C", s.far, "push", "-q");
  s.git("fetch", "-q");
  await s.fetched();
  await s.sees("git pull --no-rebase");
  s.shell(await s.page.locator("#unpushed code").textContent());
  await s.page.locator("#unpushed").waitFor({ state: "hidden" });

  fs.renameSync(s.origin, s.origin + ".away");
  await s.fetched();
  await s.sees("These are the last known leases");
  fs.renameSync(s.origin + ".away", s.origin);
  await s.fetched();
  await s.page.locator("#remote").waitFor({ state: "hidden" });
  await s.card("in_progress", "scim").waitFor();
});

test("does not move a card that another clone has claimed since the last fetch", async (t) => {
  const s = await shared(t, { sso: [] });
  const { lease_tag } = s.tool("board").columns.find(({ id }) => id === "ready").cards[0];
  s.agent("sso", "-C", s.far);
  const refused = await s.page.request.post(s.url + "/api/work/move", { data: { item: "sso", column: "blocked", lease_tag }, headers: { "X-Actor": "human:owner" } });
  assert.equal((await refused.json()).reason, "lease_changed");
  assert.equal(s.git("status", "--porcelain"), "");
});
