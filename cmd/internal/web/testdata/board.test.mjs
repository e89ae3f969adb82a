import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

test("follows other processes, counts from the server's clock, and outlives a restart", async (t) => {
  const s = await stage(t, { sso: ["priority: 1"], limits: [] });
  await s.page.clock.setFixedTime("2040-01-01T00:00:00Z");
  await s.open();
  await s.sees("Priority 1, no overlap with other work", s.page.getByRole("region", { name: "Next up" }));

  s.tool("claim", "sso", "--actor", "agent:builder-1", "--lease", "10h");
  await s.sees(/^(10h|9h 5\dm) left$/, s.card("in_progress", "sso"));
  await s.sees(/^\d+[sm]$/, s.panel("Working now"));
  s.tool("claim", "sso", "--actor", "agent:builder-1", "--lease", "4m");
  await s.sees(/^\d+[sm] left$/, s.panel("Working now"));
  assert.equal(s.git("status", "--porcelain"), "");

  s.write("broken", "title: [");
  await s.sees("1 unreadable page");
  assert.match(await s.page.title(), /^\(1\) /);

  await s.stop();
  await s.sees("Reconnecting");
  await s.card("in_progress", "sso").getByRole("link").press("r");
  await s.sees("The server cannot be reached", s.page.locator("#toasts"));
  s.write("later");
  await s.start({ KIWI_NOW: "2026-10-20T09:00:00Z" });
  await s.card("ready", "later").waitFor();
  await s.sees("lease lapsed");
  assert.doesNotMatch(await (await s.page.request.get(s.url + "/api/work/board")).text(), /ITEM/);
  await s.page.getByText("cannot be reached").waitFor({ state: "hidden" });
  s.write("after");
  await s.card("ready", "after").waitFor();
});

test("does not call a frozen server live", async (t) => {
  const s = await stage(t, { sso: [] });
  await s.page.clock.install();
  await s.open();
  await s.card("ready", "sso").waitFor();
  s.signal("SIGSTOP");
  await s.page.clock.fastForward(11_000);
  await s.sees("Not responding");
  s.signal("SIGCONT");
  await s.page.locator("#connection[data-state=live]").waitFor();
});

test("keeps the summary whole under a filter, and every name and row within reach", async (t) => {
  const ids = Array.from({ length: 12 }, (_, n) => `item-${n + 10}`);
  const pages = Object.fromEntries(ids.map((id) => [id, ["title: Let a customer download every invoice"]]));
  const s = await stage(t, { ...pages, other: ["priority: 1", "About the walrus."], broken: ["title: ["] }, { context: { viewport: { width: 820, height: 1100 } } });
  for (const id of ids) s.tool("claim", id, "--actor", "agent:a-long-name-for-a-fleet-of-builders-" + id);
  await s.open("?priority=1");

  const working = s.panel("Working now");
  await s.sees("1 unreadable page", s.panel("Needs you"));
  await s.button("Show 4 more", working).click();
  await working.locator("li:nth-child(12)").waitFor();
  const row = working.locator("li").last();
  const [name, end, title] = await Promise.all([row.locator(".holder"), row.getByText("item-21"), row.getByRole("link")].map((part) => part.boundingBox()));
  assert.ok(end.x + end.width <= name.x + name.width + 1, "the end of the name shows");
  assert.ok(title.width > 180, `the title has ${title.width} pixels`);

  await s.open("?label=none");
  await s.sees("1 unreadable page", s.panel("Needs you"));
  await s.sees("Working now 12");

  await s.button("Clear").click();
  await s.page.getByRole("searchbox").fill("walrus");
  await s.card("in_progress", "item-10").waitFor({ state: "detached" });
  await s.card("ready", "other").waitFor();

  await s.button("Clear").click();
  await s.button("1 unreadable page").click();
  await s.card("ready", "other").waitFor({ state: "detached" });
  s.write("broken");
  await s.card("ready", "other").waitFor();
  assert.doesNotMatch(s.page.url(), /stuck/);

  await s.page.reload();
  await s.button("Show 4 more", working).waitFor();
  await s.page.setViewportSize({ width: 1400, height: 900 });
  await working.locator("li:nth-child(12)").waitFor();
});

test("claims, releases and moves by pointer and by keyboard", async (t) => {
  const s = await stage(t, { sso: ["status: todo # kept\ncustom: 1"], limits: [], scim: ["status: backlog\nblocked_by: [limits]"] });
  const { page } = s;
  await s.open();

  const request = page.waitForRequest("**/api/work/move");
  await s.card("ready", "sso").dragTo(page.locator(".column[data-column=review]"));
  assert.match((await request).headers()["if-match"], /^"[0-9a-f]{40}"$/);
  await s.card("review", "sso").waitFor();
  assert.equal(s.read("sso"), "---\nstatus: review # kept\ncustom: 1\n---\n\n");

  await s.card("backlog", "scim").getByRole("link").focus();
  await page.keyboard.press("m");
  await s.button("Ready", page.getByRole("dialog")).press("Enter");
  await s.sees("It shows under Blocked, because it waits on limits");
  await s.card("blocked", "scim").locator(":focus").waitFor();

  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("c");
  await s.sees("You", s.card("in_progress", "limits"));
  assert.equal(s.tool("claims").claims[0].claimed_by, "human:owner@example.com");
  await page.keyboard.press("r");
  await s.card("ready", "limits").waitFor();
  assert.deepEqual(s.tool("claims").claims, []);
  await page.keyboard.press("Shift+ArrowRight");
  await s.card("in_progress", "limits").waitFor();
  assert.match(s.read("limits"), /status: in_progress/);

  await page.locator("#identity").click();
  await page.getByLabel("Act as").fill("human:審査@example.com");
  await page.keyboard.press("Enter");
  await s.sees("human:審査@example.com");
  await s.card("in_progress", "limits").click();
  await page.getByLabel("Length of the lease").selectOption("2h");
  await s.button("Claim").click();
  await s.button("Release").waitFor();
  const [claim] = s.tool("claims").claims;
  assert.deepEqual([claim.claimed_by, claim.expires_at], ["human:審査@example.com", "2026-10-19T11:00:00Z"]);
  await page.keyboard.press("Escape");
  await s.card("in_progress", "limits").locator(":focus").waitFor();
});

test("asks before moving a held card, and never overwrites a newer page", async (t) => {
  const s = await stage(t, { sso: [] });
  s.tool("claim", "sso", "--actor", "agent:builder-1");
  await s.open();
  const drag = () => s.card("in_progress", "sso").dragTo(s.page.locator(".column[data-column=review]"));

  await drag();
  await s.sees("agent:builder-1 holds sso");
  await s.button("Cancel").click();

  await drag();
  await s.button("Move anyway").waitFor();
  assert.match(s.read("sso"), /status: todo/);
  s.write("sso", "title: Edited meanwhile");
  await s.button("Move anyway").click();
  await s.sees("Not moved: the page changed meanwhile");
  assert.equal(s.read("sso"), "---\ntitle: Edited meanwhile\n---\n\n");

  await s.sees("Edited meanwhile", s.card("in_progress", "sso"));
  await drag();
  await s.button("Move anyway").click();
  await s.sees("is claimed by agent:builder-1");
  assert.match(s.read("sso"), /status: review/);
});

test("opens a card to its page, links, drift, handoff and history, with markup kept as text", async (t) => {
  const body = [
    "<script>document.title = 'ran'</script>\n",
    "<img src=x onerror=\"document.title = 'ran'\">\n",
    "[script link](javascript:document.title='ran') ![diagram](http://images.invalid/a.png) [the base](base.md) **bold**\n",
    "[[scim|Provisioning]] and `[[base]]`\n",
    "| a |\n|--:|\n| 1 |",
  ].join("\n");
  const s = await stage(t, { base: ["status: done"], scim: ["blocked_by: [sso]"] });
  s.write("sso", `title: <b>SSO</b>\nblocked_by: [base]\nplanning_scope_refs: [auth/]\nplanned_base_sha: ${s.git("rev-parse", "HEAD")}`, body);
  s.commit("Plan SSO");
  s.tool("next", "--actor", "agent:builder-1");
  s.file("auth/log.go", "package auth\n");
  s.commit("Log");
  await s.open("?item=sso");

  const sheet = s.page.getByRole("dialog", { name: "<b>SSO</b>" });
  const part = (name) => sheet.getByRole("region", { name, exact: true });
  await s.sees("<script>document.title = 'ran'</script>", part("Page"));
  assert.equal(await part("Page").locator("strong").textContent(), "bold");
  assert.equal(await sheet.locator("script, img, b").count(), 0);
  assert.deepEqual(await part("Page").getByRole("link").allTextContents(), ["[image: diagram]", "the base", "Provisioning"]);
  assert.doesNotMatch(await s.page.title(), /^ran/);
  await s.sees("stale", part("Drift"));
  await s.sees("auth/log.go", part("Drift"));
  await part("Handoff").locator("summary").click();
  await s.sees("pickup-probe", part("Handoff"));
  await s.sees("agent:builder-1 claimed", part("History"));
  await s.sees("Plan SSO", part("History"));
  assert.deepEqual(await part("Dependencies").locator(".node .id").allTextContents(), ["base", "sso", "scim"]);

  await part("Page").getByRole("link", { name: "the base" }).click();
  await s.page.getByRole("dialog", { name: "base" }).waitFor();
  await s.page.goBack();
  await sheet.getByRole("link", { name: "Provisioning" }).click();
  await s.page.getByRole("dialog", { name: "scim" }).waitFor();

  await s.button("Move to…").click();
  await s.page.goBack();
  await sheet.waitFor();
  assert.equal(await s.page.locator("dialog.ask").count(), 0);
});

test("filters a long board on a phone, behind a token", async (t) => {
  const pages = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`item-${n}`, [`labels: [group-${n % 100}]\ntitle: ${"long".repeat(40)}`]]));
  const context = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true, colorScheme: "dark" };
  const s = await stage(t, pages, { env: { KIWI_TOKEN: "a-token-for-this-test" }, context });
  const { page } = s;
  const cards = async (count) => {
    await page.locator(`.card:nth-child(${count}):last-child`).waitFor();
    assert.equal(await page.locator(".card").count(), count);
  };
  await page.goto(s.url);
  await page.getByLabel("Token", { exact: true }).fill("another");
  await s.button("Connect").tap();
  await s.sees("That is not this server's token");
  await page.getByLabel("Token", { exact: true }).fill("a-token-for-this-test");
  await s.button("Connect").tap();

  await cards(40);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await s.button("Show more of 260").tap();
  await cards(80);
  await page.getByLabel("Label").selectOption("group-99");
  await cards(3);
  await page.getByRole("searchbox").fill("ITEM-299");
  await cards(1);
  assert.ok((await page.locator(".card").boundingBox()).y < 400, "what was found is in sight");
  await page.reload();
  await cards(1);

  await s.card("ready", "item-299").tap();
  await s.button("Move to…").tap();
  await s.button("Done").tap();
  await s.sees("Moved item-299 to Done");
  assert.equal(s.tool("show", "item-299").awaiting_merge.status, "done");
});
