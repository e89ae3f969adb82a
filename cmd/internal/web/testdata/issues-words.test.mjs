import assert from "node:assert/strict";
import test from "node:test";
import { stage } from "./stage.mjs";

const { GITHUB_API_URL, GH_TOKEN } = process.env;

test("an issue's form hides and keeps its plan, and keeps what was written on GitHub meanwhile", async (t) => {
  const s = await stage(t, {}, { config: "github: {repo: acme/widgets}\n" });
  const { id } = s.tool("new", "Add SSO", "--scope", "auth/", "--body", "One.\n\nTwo.");
  const onGitHub = async (options) => {
    const answer = await fetch(`${GITHUB_API_URL}/repos/acme/widgets/issues/${id}`, { ...options, headers: { Authorization: "Bearer " + GH_TOKEN } });
    return answer.json();
  };
  await s.open("?item=" + id);
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit " + id });
  assert.equal(await form.getByLabel("Text").inputValue(), "One.\n\nTwo.");
  await form.getByLabel("Text").fill("One, first.\n\nTwo.");
  const { body } = await onGitHub();
  await onGitHub({ method: "PATCH", body: JSON.stringify({ title: "Their title", body: body.replace("Two.", "Two, with care.") }) });
  await s.button("Save").click();
  await s.sees("their lines as well as yours", form);
  await s.button("Save").click();
  await s.sees("Saved " + id);
  const saved = await onGitHub();
  assert.equal(saved.title, "Their title");
  assert.match(saved.body, /^One, first\.\n\nTwo, with care\.\n[^]*auth\//);
});
