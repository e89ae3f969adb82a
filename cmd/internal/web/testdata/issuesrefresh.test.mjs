import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import test from "node:test";
import { stage } from "./stage.mjs";

const { GITHUB_API_URL, GH_TOKEN } = process.env;

/** Stands between the server and the stand-in for GitHub, to list its answers or to refuse for it. */
async function gateway(t) {
  const hub = new URL(GITHUB_API_URL);
  const gate = { statuses: [], down: false };
  const server = http.createServer((request, response) => {
    if (gate.down) return response.writeHead(503).end("{}");
    const onward = http.request(new URL(request.url, hub), { method: request.method, headers: request.headers }, (answer) => {
      gate.statuses.push(answer.statusCode);
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  gate.url = GITHUB_API_URL.replace(hub.host, "127.0.0.1:" + server.address().port);
  return gate;
}

async function openIssue(title) {
  const body = JSON.stringify({ title, labels: ["ready"] });
  const made = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/issues`, { method: "POST", body, headers: { Authorization: "Bearer " + GH_TOKEN } });
  return (await made.json()).number;
}

test("refreshes from GitHub when asked and by itself, and shows the last copy while GitHub is away", async (t) => {
  const gate = await gateway(t);
  const first = await openIssue("Add SSO");
  // The clock stands still, so without the page the copy would serve for ever.
  const env = { GITHUB_API_URL: gate.url, KIWI_NOW: "2026-10-19T09:00:00Z" };
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n", env });
  const restartAt = async (time) => {
    await s.stop();
    await s.start({ KIWI_NOW: `2026-10-19T${time}Z` });
  };
  const fetched = () => s.page.waitForResponse("**/api/work/fetch?*");
  await Promise.all([fetched(), s.open()]);
  await s.sees("Add SSO");

  await openIssue("Add SCIM");
  await s.button("Refresh").click();
  await s.sees("Add SCIM");

  await openIssue("Add audit logs");
  await restartAt("09:01:00");
  await s.open();
  await s.sees("Add audit logs");

  await restartAt("09:02:00");
  await Promise.all([fetched(), s.open()]);
  await restartAt("09:03:00");
  gate.statuses = [];
  await Promise.all([fetched(), s.open()]);
  assert.deepEqual(gate.statuses, [304], "a look that finds no news costs no quota");

  gate.down = true;
  await restartAt("11:03:00");
  await s.open("?item=" + first);
  await s.sees("Add SSO", s.page.locator("#sheet"));
  await s.sees("as it was last fetched", s.page.locator("#sheet"));
  await s.page.keyboard.press("Escape");
  await s.sees("GitHub cannot be read", s.page.locator("#remote"));
  await s.sees("Add SCIM");
  await s.sees("2h old", s.page.locator("#issues"));

  gate.down = false;
  await s.button("Refresh").click();
  await s.page.locator("#remote").waitFor({ state: "hidden" });
  await s.sees(/ \d+s old/, s.page.locator("#issues"));
});
