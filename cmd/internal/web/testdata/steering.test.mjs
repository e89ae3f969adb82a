import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import test from "node:test";
import { stage } from "./stage.mjs";

// Each agent says that it is at work, and finishes once it is told to, by its prompt or by the file `go`.
const AGENT = `signs=$(git rev-parse --git-common-dir)
echo half >"$KIWI_ITEM.txt"
git pull-work note "$KIWI_ITEM" Begun
until [ -e "$signs/go" ] || grep -q 'Use OIDC\\|Go on where' "$KIWI_PROMPT"; do sleep 0.05; done
cp "$KIWI_PROMPT" "$signs/$KIWI_ITEM.prompt"
git pull-work done "$KIWI_ITEM" && git add -A && git commit -qm Finish`;

/** Starts a run of three jobs, and waits until the board shows those items at work. */
async function fleet(t, s, items, ...flags) {
  const run = s.spawn("run", "--loop", "--worktree", "--jobs", "3", ...flags, "--", "sh", "-c", AGENT);
  const ended = once(run, "exit");
  t.after(() => run.kill("SIGKILL"));
  for (const id of items) await s.sees("Begun", s.card("in_progress", id));
  return { run, ended };
}

/** Waits until the page has loaded a board that fits. */
const loads = (s, fits) => s.page.waitForResponse(async (response) => response.url().includes("/board?") && fits(await response.json()));

const prompt = (s, id) => fs.readFileSync(`${s.cwd}/.git/${id}.prompt`, "utf8");

test("sends an agent feedback, stops another, has it go on, and stops the fleet", async (t) => {
  const s = await stage(t, { sso: [], scim: [], mfa: ["status: todo\nmodel: large"], manual: [] }, { config: "check: 'true'\n" });
  s.agent("manual");
  await s.open();
  const working = s.panel("Working now");
  await s.sees("manual", working);
  assert.equal(await working.getByRole("button").count(), 0, "no run is alive, so nothing can be steered");
  const { ended } = await fleet(t, s, ["sso", "scim", "mfa"], "--land", "--models", "small,large");
  await s.sees("large", working.getByRole("listitem").filter({ hasText: "mfa" }));
  assert.equal(await s.button("Steer manual").count(), 0);

  await s.button("Steer sso", working).click();
  await s.button("Send feedback…").click();
  await s.page.getByLabel("Feedback", { exact: true }).fill("Use OIDC");
  await s.button("Send it").click();
  await s.card("done", "sso").waitFor();
  assert.match(prompt(s, "sso"), /Use OIDC/);

  await s.card("in_progress", "scim").click();
  await s.button("Stop…", s.page.locator("#sheet")).click();
  await s.button("Stop the agent").click();
  await s.sees("stopped its agent at", s.page.locator("#sheet"));
  await s.page.keyboard.press("Escape");
  const needs = s.panel("Needs you");
  await s.button("1 stopped", needs).waitFor();
  assert.doesNotMatch(await needs.textContent(), /question/);
  await s.button("Go on scim", needs).click();
  await s.button("Go on", s.page.getByRole("dialog")).click();
  await s.card("done", "scim").waitFor();

  const other = await s.page.context().newPage();
  await other.goto(s.url);
  await s.button("Stop the fleet…", other).waitFor();
  await s.button("Stop the fleet…", working).click();
  await s.button("Finish, then stop").click();
  await s.sees("Stopping after what it has begun", working);
  await s.sees("Stopping after what it has begun", other);
  await s.button("Stop now…", other).click();
  await s.button("Stop now", other).click();
  assert.deepEqual(await ended, [130, null]);
  await s.button("Stop now…", working).waitFor({ state: "detached" });
});

test("an order for an agent or a run that has ended does not hit the next one", async (t) => {
  const s = await stage(t, { sso: [] });
  await s.open();
  const first = await fleet(t, s, ["sso"], "--wait");
  const state = () => {
    const { phase, returned } = s.tool("show", "sso");
    return [phase, returned.feedback];
  };
  const replace = async (feedback) => {
    s.tool("reject", "sso", "--feedback", feedback);
    await loads(s, ({ working: { cards: [card] } }) => card?.actions.includes("stop") && card.returned?.feedback === feedback);
  };

  await s.button("Steer sso").click();
  await replace("Again");
  await s.button("Stop the agent").click();
  await s.sees("meanwhile");
  assert.deepEqual(state(), ["held", "Again"]);

  await s.button("Steer sso").click();
  await s.button("Send feedback…").click();
  await s.page.getByLabel("Feedback", { exact: true }).fill("Mind the cache");
  await replace("Once more");
  await s.button("Send it").click();
  await s.sees("Not sent");
  assert.deepEqual(state(), ["held", "Once more"]);
  await s.button("Send it").click();
  await s.sees("starts again with your feedback");
  assert.equal(s.tool("show", "sso").returned.feedback, "Mind the cache");

  await s.button("Stop the fleet…").click();
  s.tool("stop", "--now");
  await first.ended;
  await fleet(t, s, ["sso"], "--reclaim");
  await loads(s, (board) => board.fleet?.stopping === false);
  await s.button("Stop now").click();
  await s.sees("another run has started");
  assert.equal(s.tool("status").stopping, undefined);
});

test("keeps typed feedback when the item changes hands, and says what a stopped run has left", async (t) => {
  const s = await stage(t, { sso: [] }, { config: "check: 'true'\n" });
  await s.open();
  const { ended } = await fleet(t, s, ["sso"], "--land");
  const form = s.page.getByRole("dialog");
  const box = s.page.getByLabel("Feedback", { exact: true });
  const openForm = async () => {
    await s.button("Steer sso").click();
    await s.button("Send feedback…").click();
  };

  await openForm();
  await box.fill("Mind the cache");
  await s.page.keyboard.press("Escape");
  s.tool("reject", "sso", "--feedback", "Again");
  await loads(s, ({ working: { cards: [card] } }) => card?.actions.includes("stop") && card.returned?.feedback === "Again");
  await s.sees("has feedback", s.card("in_progress", "sso"));
  await openForm();
  assert.equal(await box.inputValue(), "Mind the cache");
  await s.button("Send it").click();
  await s.sees("when the run has room for it");
  await loads(s, ({ working: { cards: [card] } }) => card?.actions.includes("stop") && card.returned?.feedback === "Mind the cache");

  await openForm();
  await box.fill("Too late");
  s.tool("stop", "--now");
  await ended;
  await s.sees("run stopped", s.card("in_progress", "sso"));
  assert.doesNotMatch(await s.card("in_progress", "sso").textContent(), /left it|given up/);
  await s.button("Send it").click();
  await s.sees("Send again to", form);
  assert.doesNotMatch(await form.textContent(), /is working|It is stopped/);
  await s.button("Cancel").click();
  const needs = s.panel("Needs you");
  await s.sees("stopped the run at once", needs);
  await s.sees(s.tool("report").stopped.hint.split("\n")[0], needs);
  assert.doesNotMatch(await needs.textContent(), /Nothing needs you/);
});

test("keeps a typed answer or rejection for the item's next question or work", async (t) => {
  const s = await stage(t, { sso: [], scim: [] });
  s.agent("sso").tool("ask", "Keep the old table?");
  s.agent("scim").finish();
  await s.open();
  await s.button("Answer sso").click();
  await s.page.getByLabel("Your answer").fill("Yes");
  await s.page.keyboard.press("Escape");
  s.tool("answer", "sso", "No");
  s.agent("sso").tool("ask", "Keep the index?");
  await s.sees("Keep the index?", s.panel("Needs you"));
  await s.button("Answer sso").click();
  await s.sees("Keep the index?", s.page.getByRole("dialog"));
  assert.equal(await s.page.getByLabel("Your answer").inputValue(), "Yes");
  await s.button("Send the answer").click();
  await s.sees("Answered.");

  await s.card("review", "scim").click();
  await s.button("Reject…").click();
  const form = s.page.getByRole("dialog", { name: "Reject scim" });
  const send = form.locator("button.primary");
  await form.getByRole("textbox").fill("Mind the cache");
  s.tool("reject", "scim", "--feedback", "Again");
  s.agent("scim").finish({ "scim.txt": "second\n" });
  await send.click();
  await s.sees("Send again to reject", form);
  assert.equal(s.tool("show", "scim").phase, "awaiting_merge");
  await s.page.keyboard.press("Escape");
  await s.button("Reject…").click();
  assert.equal(await form.getByRole("textbox").inputValue(), "Mind the cache");
  await send.click();
  await form.waitFor({ state: "detached" });
  assert.equal(s.tool("show", "scim").returned.feedback, "Mind the cache");
});

for (const flags of [[], ["--land"]]) {
  test(`the agents of a killed ${["run", ...flags].join(" ")} are not at work, and can be offered again`, async (t) => {
    const s = await stage(t, { sso: [], scim: [] }, { config: "check: 'true'\n" });
    await s.open();
    const { run, ended } = await fleet(t, s, ["sso", "scim"], ...flags);
    run.kill("SIGKILL");
    await ended;
    assert.deepEqual(s.tool("report").working, []);
    assert.equal(s.tool("board").working.total, 0);
    assert.deepEqual(s.tool("status").killed.toSorted(), ["scim", "sso"]);
    await s.sees("Nobody holds an item");
    assert.equal(await s.page.locator("time.countdown, time.elapsed").count(), 0);
    await s.sees("run killed", s.card("in_progress", "sso"));
    await s.sees(flags.length ? /start the run again$/ : /start the run again with --reclaim$/, s.card("in_progress", "sso"));
    await s.sees("(2 left by a killed run)", s.panel("Next up"));

    if (flags.length) {
      await s.sees("The run was killed", s.panel("Needs you"));
      await s.card("in_progress", "sso").click();
      await s.button("Offer again").click();
      await s.sees("sso is offered again");
      await s.page.keyboard.press("Escape");
    } else {
      await s.button("Offer again sso", s.panel("Needs you")).click();
    }
    await s.card("ready", "sso").waitFor();
    await s.card("in_progress", "scim").click();
    await s.button("Offer again", s.page.locator("#sheet")).click();
    await s.sees("scim is offered again");
    const { worktree } = s.tool("next", "scim", "--worktree", "--actor", "agent:second");
    assert.equal(fs.readFileSync(worktree + "/scim.txt", "utf8"), "half\n");
  });
}
