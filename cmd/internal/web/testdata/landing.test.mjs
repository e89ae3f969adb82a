import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { stage } from "./stage.mjs";

/** Has a run do an item with a script, and land it. */
async function night(s, id, script, ...flags) {
  const agent = `${script} && git pull-work done && git add -A && git commit -qm Work`;
  await once(s.spawn("run", id, "--land", ...flags, "--", "sh", "-c", agent), "exit");
}

test("lands on the terms of the last run, and shows them first", async (t) => {
  const s = await stage(t, { first: [], sso: [], bad: [], other: [] });
  const check = "test -e made && test ! -e bad.txt # <b>all</b>";
  await night(s, "first", "echo 1 >first.txt", "--check", check, "--setup", "touch made", "--squash");
  s.agent("other").finish();
  s.tool("land", "--check", "true", "--actor", "agent:other");
  s.agent("sso").finish();
  s.agent("bad").finish();
  await s.open();

  await s.button("Land 2").click();
  const question = s.page.getByRole("dialog", { name: "Land as the last run did?" });
  await s.sees(check, question);
  await s.sees("touch made", question);
  await s.sees("squashed", question);
  await s.button("Land", question).click();
  await s.sees("bad went back to the agents");
  assert.equal(s.git("ls-files", "sso.txt", "bad.txt"), "sso.txt");
  assert.equal(s.git("log", "-1", "--format=%p").split(" ").length, 1);
});

test("holds what the gate finds in a card that is landed, shows it, and lands it once it is approved", async (t) => {
  const s = await stage(t, { sso: [], scim: [] }, { config: "check: 'true'\nprotect: [deploy.sh]\n" });
  const agent = s.agent("sso");
  agent.tool("done", "--summary", "Signs in with <b>OIDC</b>.", "--explain", "The callback needs a new port.");
  agent.commit({ "deploy.sh": "open 443\n" });
  await s.open("?item=sso");
  const sheet = s.page.locator("#sheet");
  await s.button("Land", sheet).click();
  await s.sees("sso waits");
  assert.equal(s.git("log", "--format=%s"), "Start");

  for (const tab of ["Details", "Changes"]) {
    await s.button(tab, sheet).click();
    const findings = s.panel("Findings");
    for (const text of ["protected", "deploy.sh", "Signs in with <b>OIDC</b>.", "The callback needs a new port."]) await s.sees(text, findings);
  }
  await s.button("Approve…", sheet).click();
  const question = s.page.getByRole("dialog", { name: "Approve sso?" });
  await s.sees("deploy.sh", question);
  await s.button("Approve and land", question).click();
  await s.sees("Landed sso");
  await s.sees("on main", sheet.locator(".totals"));
  assert.equal(await s.page.getByText("The branch has new commits").count(), 0);
  assert.match(s.tool("report").landed[0].overridden_by, /^human:/);
});

test("shows the verdict of a reviewer that keeps returning work, and sends that work back", async (t) => {
  const s = await stage(t, { sso: [] }, { config: "check: 'true'\n" });
  await night(s, "sso", "echo more >>sso.txt", "--attempts", "5", "--review", "echo 'It logs <i>tokens</i>.'; exit 1");
  await s.open();
  await s.button("Review sso", s.panel("Needs you")).click();
  await s.sees("It logs <i>tokens</i>.", s.panel("Findings"));
  await s.button("Reject…").click();
  await s.page.getByLabel("Feedback").fill("The reviewer is right");
  await s.button("Reject").click();
  await s.panel("Findings").waitFor({ state: "detached" });
  assert.equal(s.tool("show", "sso").returned.feedback, "The reviewer is right");
});

test("approves work whose review came to no verdict, and says that it is unreviewed", async (t) => {
  const s = await stage(t, { sso: [] }, { config: "check: 'true'\nreview: exit 7\n" });
  s.agent("sso").finish();
  await s.open("?item=sso");
  await s.button("Land", s.page.locator("#sheet")).click();
  await s.button("Approve…").click();
  await s.sees("It lands with no review", s.page.getByRole("dialog", { name: "Approve sso?" }));
  await s.button("Approve and land").click();
  await s.sees("Landed sso");
});
