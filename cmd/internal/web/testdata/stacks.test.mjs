// Work that is built on other work: what lands with an item, and what it waits for.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { stage } from "./stage.mjs";

// The gate holds the items named ci*, and those named read* end in review.
const AGENT = `echo work >>$KIWI_ITEM.txt
case $KIWI_ITEM in ci*) mkdir -p .github/workflows; echo 'on: push' >.github/workflows/$KIWI_ITEM.yml ;; esac
case $KIWI_ITEM in read*) git pull-work set $KIWI_ITEM status=review ;; *) git pull-work done --explain "The page needs it" ;; esac
git add -A && git commit -qm Done`;

const page = (title, blocker) => [`title: ${title}\nstatus: todo\n` + (blocker ? `blocked_by: [${blocker}]` : "")];
const run = (s) => spawnSync(process.env.BINARY, ["run", "--land", "--jobs", "3", "--", "sh", "-c", AGENT], { cwd: s.cwd, stdio: "ignore" });
const link = (within, name) => within.getByRole("link", { name, exact: true });
const question = (s) => s.page.locator("dialog.ask");

test("an approval names what lands with it, and holds only for that", async (t) => {
  const pages = { "read": page("Read"), tax: page("Tax", "read"), "ci-high": page("High", "read") };
  const s = await stage(t, pages, { config: "check: 'true'\nreview: test $KIWI_ITEM != read || exit 2\n" });
  run(s);
  // Its review comes to no verdict, which holds it only now that the others are built on it.
  const headers = { "X-Actor": "human:a", "Content-Type": "application/json" };
  await fetch(s.url + "/api/work/land", { method: "POST", headers, body: JSON.stringify({ items: ["read"], keep_gate: true }) });
  await s.open("?view=night");
  const held = (id) => s.panel("Held for you").getByRole("article", { name: id });
  await link(held("read"), "Tax").waitFor();
  assert.equal(await link(held("read"), "High").count(), 0);
  await link(held("ci-high"), "Read").waitFor();
  assert.equal(await s.button("Approve ci-high").count(), 0);

  await s.button("Approve read").click();
  await link(question(s), "Tax").waitFor();
  const { branch } = s.tool("show", "tax").awaiting_merge;
  s.git("update-ref", "refs/heads/" + branch, s.git("commit-tree", "-p", branch, "-m", "More", branch + "^{tree}"));
  await s.button("Approve and land").click();
  await s.sees("has changed meanwhile");
  assert.equal(s.git("ls-files", "*.txt"), "");

  await s.open("?view=night");
  await s.button("Approve read").click();
  await s.button("Approve and land").click();
  await s.button("Approve ci-high").waitFor();
  assert.equal(s.git("ls-files", "*.txt"), "read.txt\ntax.txt");
});

test("an open card names its stack, and Land asks about it", async (t) => {
  const s = await stage(t, { read: page("Read"), top: page("Top", "read") }, { config: "check: 'true'\n" });
  run(s);
  await s.open("?item=tasks/top.md");
  await link(s.page.getByRole("group", { name: "Waits for" }), "Read").waitFor();
  assert.equal(await s.button("Land").count(), 0);

  await link(s.page.getByRole("group", { name: "Waits for" }), "Read").click();
  await link(s.page.getByRole("group", { name: "Lands with it" }), "Top").waitFor();
  await s.button("Land").click();
  await link(question(s), "Top").waitFor();
  await s.button("Land", question(s)).click();
  await s.sees("Landed read, top");
});
