import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

test("keeps a question whose card is dropped on Done, and sends an answer only to the question shown", async (t) => {
  const s = await stage(t, { sso: [] });
  s.agent("sso").tool("ask", "Keep the old table?");
  for (const args of [["done", "sso"], ["set", "sso", "status=cancelled"]]) assert.throws(() => s.tool(...args), ({ stdout }) => JSON.parse(stdout).reason === "question");
  await s.open();
  await s.card("blocked", "sso").dragTo(s.column("done"));
  const dialog = s.page.getByRole("dialog");
  await s.sees(/Keep the old table\?$/, dialog);
  assert.equal(s.git("status", "--porcelain"), "");
  await s.button("Answer…").click();
  await s.page.getByLabel("Your answer").fill("Yes");

  s.tool("answer", "sso", "No");
  await s.button("Send the answer").click();
  await s.sees("was answered or dropped meanwhile", dialog);
  s.agent("sso").tool("ask", "Drop the database?");
  await s.button("Send the answer").click();
  await s.sees("the question has changed", dialog);
  await s.sees("Drop the database?", dialog);
  assert.equal(s.tool("show", "sso").question.text, "Drop the database?");
  await s.button("Send the answer").click();
  await s.sees("Answered");
  assert.equal(s.tool("show", "sso").returned.feedback, "Yes");
});

test("lands and rejects only the work that was seen", async (t) => {
  const s = await stage(t, { sso: [] }, { config: "check: 'true'\n" });
  let agent;
  const rework = (text) => {
    s.tool("reject", "sso", "--feedback", "Again");
    (agent = s.agent("sso")).finish({ "sso.txt": text });
  };
  s.agent("sso").finish();
  await s.open();
  await s.card("review", "sso").dragTo(s.column("done"));
  const question = s.page.getByRole("dialog", { name: "Land sso?" });
  await question.waitFor();
  rework("second\n");
  await s.button("Land", question).click();
  await s.sees("sso was claimed, finished or given up meanwhile");

  const sheet = s.page.locator("#sheet");
  await s.open("?item=sso&tab=changes");
  await s.sees("+second", sheet);
  await s.button("Log", sheet).click();
  agent.commit({ "sso.txt": "unread\n" });
  await s.page.waitForResponse(async (response) => response.url().includes("/card?") && (await response.json()).card.commit === s.git("rev-parse", s.tool("show", "sso").awaiting_merge.branch));
  await s.button("Land", sheet).click();
  await s.sees("sso waits: its branch");
  assert.equal(s.git("log", "--format=%s"), "Start");

  await s.button("Reject…").click();
  await s.page.getByLabel("Feedback").fill("About the old work");
  rework("third\n");
  await s.button("Reject").click();
  await s.sees("meanwhile", s.page.getByRole("dialog", { name: "Reject sso" }));
  assert.equal(s.tool("show", "sso").awaiting_merge.actor, "agent:sso");
});

test("lands the queue only as it was seen", async (t) => {
  const s = await stage(t, { sso: [], scim: [] });
  s.agent("sso").finish();
  await s.open();
  await s.button("Land 1").click();
  s.agent("scim").finish();
  await s.page.locator("button", { hasText: "Land 2" }).waitFor();
  await s.button("Land untested").click();
  await s.sees("The work that waits to land has changed");
  assert.equal(s.git("log", "--format=%s"), "Start");
  await s.button("Land 2").click();
  await s.button("Land untested").click();
  await s.sees(/Landed (sso, scim|scim, sso)/);
});

test("keeps returned work out of Review, and shows the diff of a file whose name is not UTF-8", async (t) => {
  const s = await stage(t, { sso: [] });
  const agent = s.agent("sso");
  const { branch } = s.tool("show", "sso").claim;
  const blob = s.shell("echo odd | git hash-object -w --stdin").trim();
  agent.finish();
  s.shell(`export GIT_INDEX_FILE=.git/odd; git read-tree ${branch} && git update-index --add --cacheinfo 100644 ${blob} "$(printf 'caf\\351')" &&
    git update-ref refs/heads/${branch} $(git commit-tree -p ${branch} -m Odd $(git write-tree))`);
  await s.open("?item=sso&tab=changes");
  await s.sees("+odd");
  await s.page.keyboard.press("Escape");
  s.tool("reject", "sso", "--feedback", "Again");
  await s.card("ready", "sso").dragTo(s.column("review"));
  await s.sees("sso was returned, and has not been finished again");
  assert.equal(s.git("status", "--porcelain"), "");
});
