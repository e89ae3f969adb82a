import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { stage } from "./stage.mjs";

/** A script that waits for the test to make a file. */
const until = (name) => `until [ -e "$(git rev-parse --git-common-dir)/${name}" ]; do sleep 0.05; done`;

test("shows a holder's notes from its branch, and takes the answer to its question", async (t) => {
  const s = await stage(t, { sso: [] });
  const agent = s.agent("sso");
  await s.open();
  agent.tool("note", "sso", "The callback works");
  await s.sees("The callback works", s.card("in_progress", "sso"));

  agent.tool("ask", "Which <b>provider</b>?");
  await s.button("Answer sso", s.panel("Needs you")).click();
  await s.sees("Which <b>provider</b>?", s.page.getByRole("dialog"));
  await s.page.getByLabel("Your answer").fill("Any with OIDC");
  await s.button("Send the answer").click();
  await s.sees("Nothing needs you");
  assert.equal(s.tool("show", "sso").returned.feedback, "Any with OIDC");
  await s.card("ready", "sso").click();
  await s.sees("The callback works", s.panel("Progress on its branch"));
});

test("reads a diff as text, rejects the work, and lands it once it is mended", async (t) => {
  const s = await stage(t, { sso: [] });
  const first = s.agent("sso");
  first.tool("set", "sso", "status=review");
  first.commit({ "sso.html": "<img src=x onerror=alert(1)>\u001b[2J\n", "a\u202etxt.sh": "", "large.txt": "a line\n".repeat(200_000) }, "Sign in with <OIDC>");
  first.tool("release", "sso");
  await s.open();

  await s.button("Review sso", s.panel("Needs you")).click();
  const sheet = s.page.locator("#sheet");
  await s.sees("Sign in with <OIDC>", sheet);
  await s.sees("+<img src=x onerror=alert(1)>\\u001b[2J", sheet);
  await s.sees("a\\u202etxt.sh", sheet);
  await sheet.getByText("large.txt").click();
  await s.button("Show more", sheet).waitFor();
  assert.ok((await sheet.locator(".lines > div").count()) < 1100);

  await s.button("Reject…").click();
  await s.page.getByLabel("Feedback").fill("Escape it");
  await s.button("Reject").click();
  await s.sees("Rejected sso");
  assert.deepEqual([s.tool("show", "sso").returned.reason, s.tool("show", "sso").returned.feedback], ["rejected", "Escape it"]);

  s.agent("sso").finish({ "sso.html": "&lt;img&gt;\n" });
  await s.sees("+&lt;img&gt;", sheet);
  await s.button("Land", sheet).click();
  await s.button("Land untested").click();
  await s.sees("Landed sso");
  assert.equal(s.git("show", "HEAD:sso.html"), "&lt;img&gt;");
});

test("shows the landing queue as it works, and a failed check with its output", async (t) => {
  const s = await stage(t, { good: [], bad: [] }, { config: `check: |\n  echo checking; ${until("go")}\n  if [ -e bad.txt ]; then echo 'bad <i>news</i>'; exit 1; fi\n` });
  s.agent("bad").finish();
  s.agent("good").finish();
  await s.open();
  const landing = s.panel("Landing");
  await s.button("Land 2", landing).click();
  await s.sees("Checking 2 items", landing);
  await s.button("Follow", landing).click();
  await s.sees("checking", s.page.getByRole("log"));
  await s.page.keyboard.press("Escape");
  s.file(".git/go", "");

  await s.sees("bad went back to the agents");
  await s.sees("1 landed", landing);
  await s.sees("failed the check", s.card("ready", "bad"));
  await s.open("?item=bad&tab=changes");
  await s.sees("check failed", s.page.locator("#sheet"));
  await s.button("Read the log").click();
  await s.sees("bad <i>news</i>", s.page.getByRole("log"));
  await s.open("?item=good&tab=changes");
  await s.sees("check passed", s.page.locator("#sheet"));
  await s.sees("+good", s.page.locator("#sheet"));
});

test("follows an attempt's log live, and offers the item again when the attempt has failed", async (t) => {
  const s = await stage(t, { sso: [] });
  await s.open("?item=sso&tab=log");
  await s.sees("No log yet");
  const script = `printf '\\033[31m<b>first</b>\\033[0m\\n'; ${until("go")}; seq 300000; echo half >sso.txt; echo last; exit 1`;
  const ended = once(s.spawn("run", "--worktree", "--", "sh", "-c", script), "exit");
  const log = s.page.getByRole("log");
  await s.sees(/<b>first<\/b>\n/, log);
  s.file(".git/go", "");
  await s.sees(/300000\nlast\n/, log);
  await s.sees("This is only the end");
  assert.ok((await log.textContent()).length < 500_000);
  await ended;

  await s.page.keyboard.press("Escape");
  await s.panel("Needs you").getByRole("link", { name: "sso" }).click();
  await s.button("Offer again").click();
  await s.sees("sso is offered again");
  await s.sees("Nothing needs you");
  assert.deepEqual(s.tool("report").needs_you, []);
  assert.equal(s.tool("next", "--worktree", "--actor", "agent:second").items[0].id, "sso");
});

test("says when the last landing had flags that the board leaves out, and lands only what was read", async (t) => {
  const s = await stage(t, { first: [], sso: [] }, { config: "check: 'true'\n" });
  s.agent("first").finish();
  s.tool("land", "--squash");
  const agent = s.agent("sso");
  agent.finish();
  await s.open("?item=sso&tab=changes");
  await s.sees("+sso");
  await s.button("Land", s.page.locator("#sheet")).click();
  const question = s.page.getByRole("dialog", { name: "Land without those flags?" });
  await s.sees("git pull-work land --squash", question);
  agent.commit({ "unread.txt": "unread\n" });
  await s.button("Land", question).click();
  await s.sees(/waits: its branch is at \w{7} and not at \w{7}, so it has changed since you read it/);
  assert.equal(s.git("ls-files", "*.txt"), "first.txt");
});

test("puts a broken target before every other need, with its log", async (t) => {
  const s = await stage(t, { sso: [], broken: ["title: ["] }, { config: "check: echo the compiler is missing; false\n" });
  s.agent("sso").finish();
  await s.open();
  await s.button("Land 1").click();
  const first = s.panel("Needs you").getByRole("listitem").first();
  await s.sees("Landing has stopped", first);
  await s.button("Read the log", first).click();
  await s.sees(/\nthe compiler is missing/, s.page.getByRole("log"));
  await s.card("review", "sso").waitFor();
});

test("holds back a character of a live log until all of it is written", async (t) => {
  const s = await stage(t, { sso: [] });
  const script = `printf 'caf\\303'; until test -e "$0"; do sleep 0.1; done; printf '\\251\\n'; git pull-work ask 'Go on?'`;
  const run = s.spawn("run", "sso", "--worktree", "--actor", "agent:sso", "--", "sh", "-c", script, s.cwd + "/.git/go");
  t.after(() => run.kill());
  await s.open("?item=sso&tab=log");
  const log = s.page.getByRole("log");
  await s.sees(/^caf.?$/, log);
  assert.doesNotMatch(await log.textContent(), /\ufffd/);
  s.file(".git/go", "");
  await s.sees("café", log);
});
