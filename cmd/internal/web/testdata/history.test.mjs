import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { stage } from "./stage.mjs";

test("does not say that an agent merged what a person merged by hand", async (t) => {
  const s = await stage(t, { sso: [] });
  s.agent("sso").finish();
  s.git("merge", "--no-edit", s.tool("show", "sso").awaiting_merge.branch);
  s.tool("sweep");
  await s.open("?item=sso");
  await s.sees("main got the work of agent:", s.panel("History"));
  assert.doesNotMatch(await s.panel("History").innerText(), /agent:\S+ merged/);
});

test("does not credit the agent that finished with a commit from before its claim", async (t) => {
  const s = await stage(t, { sso: [] }, { config: "check: 'true'\n" });
  const { worktree } = s.tool("next", "sso", "--worktree", "--actor", "agent:first");
  s.shell(`cd '${worktree}' && echo Half. >>tasks/sso.md && GIT_COMMITTER_DATE=2001-01-01T00:00:00Z git commit -qam Half`);
  s.tool("-C", worktree, "release", "sso", "--actor", "agent:first");
  const second = "echo all >sso.txt; git pull-work done && git add -A && git commit -qm Work";
  await once(s.spawn("run", "--land", "--", "sh", "-c", second), "exit");
  await s.open("?item=sso");
  await s.sees("fleet landed", s.panel("History"));
  await s.sees("Only commits that changed its page", s.panel("History"));
  const half = s.panel("History").getByRole("listitem").filter({ hasText: /Half$/ });
  assert.match(await half.innerText(), /a landing brought in/);
  assert.doesNotMatch(await s.panel("History").innerText(), /\bmerged\b|got the work/);
});
