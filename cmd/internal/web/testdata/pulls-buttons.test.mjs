import assert from "node:assert/strict";
import { once } from "node:events";
import test from "node:test";
import { stage } from "./stage.mjs";

const { ORIGIN, GITHUB_API_URL, GH_TOKEN } = process.env;

async function gitHub(method, path, body) {
  const answer = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/${path}`, { method, body: JSON.stringify(body), headers: { Authorization: "Bearer " + GH_TOKEN } });
  assert.ok(answer.ok, `${method} ${path}: ${answer.status}`);
  return answer.json();
}

const pullOf = async (id) => (await gitHub("GET", "pulls")).find(({ head }) => head.ref.endsWith("/" + id));

// The stand-in has one repository, so the steps share a stage.
test("Propose and Ask GitHub, after a run with --pr", async (t) => {
  const pages = { red: [], reviewed: [], closed: [], held: [], late: [], asks: [] };
  const s = await stage(t, pages, { origin: ORIGIN, config: "protect: [deploy.sh]\n" });
  await once(s.spawn("run", "asks", "--land", "--pr", "--", "git", "pull-work", "ask", "Which one?"), "exit");
  const sheet = s.page.locator("#sheet");
  const toast = s.page.locator("#toasts");
  const press = async (id, button) => {
    await s.open("?item=" + id);
    await s.button(button, sheet).click();
  };
  const cameBack = async (id, text) => {
    await s.sees(id + " went back to the agents", toast);
    await s.open();
    await s.sees(text, s.panel("Landing"));
  };

  await t.test("refuses to publish commits that only this clone's target has", async () => {
    s.file("private.txt", "mine\n");
    s.commit("Not pushed");
    for (const id of ["red", "reviewed", "closed"]) s.agent(id).finish();
    await s.open();
    await s.button("Propose 3").click();
    await s.sees("git push", toast);
    await press("red", "Propose");
    await s.sees("git push", toast);
    assert.deepEqual(await gitHub("GET", "pulls"), []);
    s.git("push", "-q");
  });

  await t.test("says why the remote refused a branch, and proposes once it does not", async () => {
    s.shell(`printf '#!/bin/sh\\necho no branches today; exit 1\\n' >'${ORIGIN}/hooks/pre-receive' && chmod +x '${ORIGIN}/hooks/pre-receive'`);
    await press("red", "Propose");
    await s.sees("no branches today", toast);
    s.shell(`rm '${ORIGIN}/hooks/pre-receive'`);
    for (const id of ["red", "reviewed", "closed"]) {
      await press(id, "Propose");
      await s.sees("In review on GitHub: " + id, toast);
    }
    assert.equal((await gitHub("GET", "pulls")).length, 3);
    assert.equal(s.git("log", "-1", "--format=%s"), "Not pushed");
  });

  await t.test("leaves an open pull request as it is, and says what it waits for", async () => {
    const { head } = await pullOf("red");
    await gitHub("POST", "check-runs", { head_sha: head.sha, name: "unit-tests", conclusion: "in_progress" });
    await press("red", "Ask GitHub");
    await s.sees("In review on GitHub: red", toast);
    await s.sees(/is open; .*(unit-tests|checks)/, toast);
  });

  await t.test("returns work whose check failed, or that was reviewed", async () => {
    const { head } = await pullOf("red");
    await gitHub("POST", "check-runs", { head_sha: head.sha, name: "unit-tests", conclusion: "failure", output: { summary: "<b>2</b> failed" } });
    await press("red", "Ask GitHub");
    await cameBack("red", "unit-tests");
    await s.open("?item=red");
    await s.sees("GitHub returned", s.panel("History"));

    await gitHub("POST", `pulls/${(await pullOf("reviewed")).number}/reviews`, { event: "COMMENT", body: "Rename the <i>flag</i>." });
    await press("reviewed", "Ask GitHub");
    await cameBack("reviewed", "Rename the <i>flag</i>.");
    assert.doesNotMatch(await s.panel("Landing").innerText(), /Post nothing/);
    await s.open("?item=reviewed");
    await s.sees("Rename the <i>flag</i>.", s.panel("History"));
    assert.doesNotMatch(await s.panel("History").innerText(), /Post nothing/);
    assert.match(s.tool("show", "reviewed").returned.feedback, /^On the pull request.*flag<\/i>\.\s+For the agent: Post nothing/s);
  });

  await t.test("tells of a pull request that was closed, and opens another only when asked again", async () => {
    await gitHub("PATCH", `pulls/${(await pullOf("closed")).number}`, { state: "closed" });
    await press("closed", "Ask GitHub");
    await s.sees(/closed waits: .*closed/i, toast);
    assert.equal(await pullOf("closed"), undefined);
    await s.button("Propose", sheet).click();
    await s.sees("In review on GitHub: closed", toast);
    assert.ok(await pullOf("closed"));
  });

  await t.test("proposes held work only once it is approved", async () => {
    s.agent("held").finish({ "deploy.sh": "open 443\n" });
    await press("held", "Propose");
    await s.sees("deploy.sh", s.panel("Findings"));
    assert.equal(await pullOf("held"), undefined);
    await s.button("Approve…", sheet).click();
    await s.button("Approve and propose").click();
    await s.sees("In review on GitHub: held", toast);
    assert.match((await pullOf("held")).body, /deploy\.sh/);
  });

  await t.test("finds a pull request merged, and does not undo it behind GitHub's back", async () => {
    await gitHub("PUT", `pulls/${(await pullOf("held")).number}/merge`, {});
    await press("held", "Ask GitHub");
    await s.sees("Landed held", toast);
    await s.sees("GitHub landed", s.panel("History"));
    const { landing } = await (await fetch(s.url + "/api/work/board")).json();
    const body = JSON.stringify({ items: ["held"], terms_tag: landing.terms.tag, no_check: true });
    const undo = await fetch(s.url + "/api/work/undo", { method: "POST", body, headers: { "Content-Type": "application/json", "X-Actor": "human:pat" } });
    assert.equal((await undo.json()).reason, "not_supported");
  });

  await t.test("says that GitHub refuses the token", async () => {
    s.agent("late").finish();
    await s.stop();
    await s.start({ GH_TOKEN: "an-expired-token" });
    await press("late", "Propose");
    await s.sees(/token/i, toast);
    assert.equal(await pullOf("late"), undefined);
  });
});
