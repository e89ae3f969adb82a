// The morning after a real run: what landed, what it cost, and what a person does about it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { stage } from "./stage.mjs";

const MARKUP = "<img src=x onerror=alert(1)>";

// It prints what Claude Code does. Work costs $2, and a review $0.50.
const CLIENT = `#!/bin/sh
prompt=$(cat)
result() { echo '{"type":"result","subtype":"success","total_cost_usd":'$1',"modelUsage":{"m":{"inputTokens":1000,"outputTokens":100}}}'; }
case "$*" in *--tools=*)
	echo '{"type":"assistant","message":{"id":"r","content":[{"type":"text","text":"It is sound."}]}}'
	printf '%s\\n' '{"type":"assistant","message":{"id":"s","content":[{"type":"text","text":"It is sound.\\n'"$(echo "$prompt" | grep -o 'VERDICT [^ ]* APPROVE' | head -1)"'"}]}}'
	result 0.5
	exit ;;
esac
case $KIWI_ITEM in
stuck) echo half >stuck.txt; result 2; exit 1 ;;
large) head -c 3000000 /dev/urandom >photo.bin ;;
ci*) mkdir -p .github/workflows; echo 'on: push' >.github/workflows/$KIWI_ITEM.yml ;;
esac
echo "the work on $KIWI_ITEM" >$KIWI_ITEM.txt
git pull-work done --summary "Did $KIWI_ITEM ${MARKUP}" --explain "The page needs it" >/dev/null
git add -A && git commit -qm Done
result 2
`;

/** Runs a fleet over some pages, with a check that only its flags name, and opens the night. */
async function afterANight(t, pages, context) {
  const bin = fs.mkdtempSync(path.resolve("client-"));
  fs.writeFileSync(bin + "/claude", CLIENT, { mode: 0o755 });
  const env = { PATH: bin + path.delimiter + process.env.PATH };
  const s = await stage(t, pages, { env, context });
  const flags = ["--agent", "claude", "--land", "--jobs", "2", "--attempts", "1", "--models", "small", "--max-cost", "50", "--check", "test ! -e poison"];
  spawnSync(process.env.BINARY, ["run", ...flags], { cwd: s.cwd, env: { ...process.env, ...env }, stdio: "ignore" });
  await s.open("?view=night");
  s.row = (title) => s.panel("Landed").locator("details", { hasText: title }).first();
  s.figure = (name) => s.page.getByRole("group", { name, exact: true });
  return s;
}

const page = (title, more = "") => [`title: ${title}\nstatus: todo\n${more}`];

test("the night says what landed, what that cost and where the time went", async (t) => {
  const s = await afterANight(t, { plain: page("A plain one"), large: page("A large one"), stuck: page("A stuck one") });
  await s.sees("2 items landed on main");
  await s.sees("$7.00 of $50.00", s.figure("Cost"));
  await s.sees("1 on the board", s.figure("Needs you"));
  await s.sees("$2.00 in 1 attempt", s.panel("Spent on work that has not landed"));
  const parts = await s.page.locator(".night-body > section:visible").evaluateAll((all) => all.map((part) => part.ariaLabel));
  assert.deepEqual(parts, ["Deserves a look", "Landed", "Where the time went"]);

  const look = s.panel("Deserves a look");
  await s.sees("photo.bin", look);
  await s.sees("The page needs it", look);
  assert.equal(await look.getByRole("article").count(), 1);

  const row = s.row("A plain one");
  const cells = await row.locator("summary .figure").allTextContents();
  assert.deepEqual(cells, ["1 file +1 −0", "approved", "1 attempt", "small", "$2.50"]);
  await s.sees("Did plain " + MARKUP, row);
  await row.locator("summary").first().click();
  await s.sees("It is sound.", row);
  await s.sees("+the work on plain", row);

  // What is open stays open while the night changes around it.
  s.write("later", "title: A later one\nstatus: done");
  s.commit("Do it by hand\n\nWork-Item: later");
  await s.sees("3 items landed on main");
  assert.ok(await row.getByText("+the work on plain").isVisible());
  await s.sees("not reviewed", s.row("A later one"));

  const bars = await s.page.locator(".span").evaluateAll((all) => all.map((bar) => bar.ariaLabel.replace(/, \d+s/, "")));
  for (const bar of ["Agent, plain, finished", "Agent, stuck, left it unfinished", "Review, large, approved"]) assert.ok(bars.includes(bar), `${bar} is not among ${bars}`);
  assert.ok(bars.some((bar) => /^Check, .*plain.*passed$/.test(bar)));
  await s.page.getByRole("img", { name: "Agent, stuck" }).focus();
  await s.page.locator(".caption").getByRole("link", { name: "stuck" }).click();
  await s.sees("A stuck one", s.page.locator("#sheet"));
  await s.page.keyboard.press("Escape");

  await s.page.getByRole("link", { name: "Board", exact: true }).click();
  await s.card("done", "plain").waitFor();
  await s.sees("1 to look at", s.page.locator("#views"));
  await s.page.goBack();
  await s.page.goForward();
  await s.card("done", "plain").waitFor();
});

test("no edit of a page hides a landing or its findings", async (t) => {
  const s = await afterANight(t, { large: page("A large one"), plain: page("A plain one") });
  s.tool("reopen", "large");
  s.git("mv", "tasks/plain.md", "tasks/renamed.md");
  s.commit("Open one again, and rename the other");
  await s.sees("opened again", s.panel("Deserves a look"));
  await s.sees("page gone", s.row("A plain one"));
  await s.sees("2 items landed on main");
  await s.row("A plain one").locator("summary").first().click();
  await s.sees("+the work on plain");

  s.agent("large").finish({ "more.txt": "more\n" });
  await s.sees("large", s.panel("Waiting to land"));
  s.tool("land", "--check", "true");
  await s.sees("landed again later", s.panel("Deserves a look"));
  assert.equal(await s.panel("Landed").locator("summary", { hasText: "A large one" }).count(), 2);
  const report = s.tool("report");
  assert.deepEqual(report.look_at.map(({ id, kind }) => id + " " + kind), ["large too_large"]);
  assert.deepEqual(report.landed.map(({ id, fate }) => [id, fate]), [["large", undefined], ["plain", "page_gone"]]);

  const landing = s.git("log", "-1", "--first-parent", "--format=%H", "--grep=Land plain");
  s.git("mv", "tasks/renamed.md", "tasks/plain.md");
  s.commit("Rename it back");
  s.git("revert", "--no-edit", "-m1", landing);
  await s.sees("1 item landed on main");
});

test("a night that is long past is still the last night, and fits a phone", async (t) => {
  const s = await afterANight(t, { large: page("A" + "long".repeat(60)) }, { viewport: { width: 360, height: 740 } });
  const { now } = s.tool("board");
  await s.stop();
  await s.start({ KIWI_NOW: new Date(Date.parse(now) + 60 * 3600_000).toISOString() });
  await s.open("?view=night");
  await s.sees("1 item landed on main");
  await s.sees("$2.50 of $50.00");
  await s.panel("Landed").locator("summary").first().click();
  await s.sees("+the work on large");
  assert.ok(await s.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await s.page.getByLabel("How far back").selectOption("24h");
  await s.sees("Nothing landed on main");
  await s.open("?view=night&since=soon");
  await s.sees("is not a duration or a date");
});

test("undo runs the run's check, and takes other items only when they are ticked", async (t) => {
  const s = await afterANight(t, { base: page("The base"), top: page("The top", "blocked_by: [base]"), lone: page("The lone one") });
  await s.row("The base").locator("summary").first().click();
  await s.button("Undo base").click();
  const form = s.page.getByRole("dialog", { name: "Undo base" });
  await s.sees("test ! -e poison", form);
  await form.getByRole("textbox").fill("Use a table");
  await s.button("Undo", form).click();
  await s.sees("Landed work depends on base: top", form);
  assert.ok(fs.existsSync(s.cwd + "/base.txt"));
  await form.getByLabel("Also undo top").check();
  await s.button("Undo", form).click();
  await s.sees("1 item landed on main");
  await s.sees("base", s.panel("Undone"));
  assert.deepEqual(s.git("ls-files", "*.txt"), "lone.txt");
  assert.match(s.read("base"), /status: todo[^]*Use a table/);

  s.file("poison", "");
  s.commit("Break the check");
  await s.row("The lone one").locator("summary").first().click();
  await s.button("Undo lone").click();
  const second = s.page.getByRole("dialog", { name: "Undo lone" });
  await second.getByLabel("Cancel the item instead").check();
  await s.button("Undo", second).click();
  await s.button("Read the check's log", second).waitFor();
  assert.ok(fs.existsSync(s.cwd + "/lone.txt"));
  s.git("rm", "-q", "poison");
  s.commit("Mend the check");
  await s.button("Undo", second).click();
  await s.sees("Undid and cancelled lone");
  assert.match(s.read("lone"), /status: cancelled/);
});

test("held work shows its findings, and is approved or rejected", async (t) => {
  const s = await afterANight(t, { "ci-good": page("A good change"), "ci-bad": page("A bad change") });
  const held = s.panel("Held for you");
  await s.sees("2 held", s.figure("Needs you"));
  await s.sees(".github/workflows/ci-good.yml", held);
  await s.sees("The page needs it", held);

  await s.button("Reject ci-bad").click();
  await s.page.getByRole("dialog").getByRole("textbox").fill("Leave the workflows alone");
  await s.page.keyboard.press("Control+Enter");
  await s.sees("1 held", s.figure("Needs you"));
  assert.match(s.tool("show", "ci-bad").returned.feedback, /Leave the workflows alone/);

  await s.button("Approve ci-good").click();
  await s.sees(/That run was started by human:\S+ at \d/, s.page.getByRole("dialog"));
  await s.button("Approve and land").click();
  await s.sees("overridden", s.row("A good change"));
  await s.sees("had it land", s.panel("Deserves a look"));
  assert.equal(s.git("ls-files", ".github"), ".github/workflows/ci-good.yml");
});
