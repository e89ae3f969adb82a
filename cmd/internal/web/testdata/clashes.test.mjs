// A save replaces nothing that its person has not seen and chosen to replace.

import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { stage } from "./stage.mjs";

test("a clash replaces only the clashing lines, and only by its own button", async (t) => {
  const s = await stage(t, { sso: ["title: SSO", "One.\n\nTwo.\n\nThree."] });
  const form = s.page.getByRole("dialog", { name: "Edit sso" });
  await s.open("?item=sso");
  await s.button("Edit…").click();
  await form.getByLabel("Text").fill("Mine.\n\nTwo.\n\nThree.\n");
  s.write("sso", "title: SSO", "Theirs.\n\nTwo.\n\nThree.\n\nA note.");
  await form.getByLabel("Title").press("Enter");
  await s.sees("Theirs.", form.locator(".said"));
  assert.equal(await form.locator(".said").textContent(), "Theirs.\n");
  await form.getByLabel("Title").press("Enter");
  await form.getByRole("alert").waitFor();
  assert.match(s.read("sso"), /Theirs/);
  await s.button("Replace theirs").click();
  await s.sees("Saved sso");
  assert.equal(s.read("sso"), "---\ntitle: SSO\n---\nMine.\n\nTwo.\n\nThree.\n\nA note.\n");
});

test("a draft stops at another page that has taken its id", async (t) => {
  const s = await stage(t, { old: ["id: T-8\ntitle: Old idea"] });
  await s.open("?item=T-8");
  await s.button("Edit…").click();
  const form = s.page.getByRole("dialog", { name: "Edit T-8" });
  await form.getByLabel("Labels").fill("urgent");
  fs.rmSync(s.cwd + "/tasks/old.md");
  s.write("other", "id: T-8\ntitle: Entirely other");
  for (let tries = 0; tries < 2; tries++) {
    await s.button("Save").click();
    await s.sees("T-8 is now “Entirely other”", form);
  }
  assert.doesNotMatch(s.read("other"), /urgent/);
  assert.equal(await form.getByLabel("Labels").inputValue(), "urgent");
});

test("a renamed page is not called deleted", async (t) => {
  const s = await stage(t, { sso: ["title: SSO"], untitled: ["status: todo", "Plan."], gone: ["title: Gone"] });
  s.git("mv", "tasks/sso.md", "tasks/login.md");
  s.git("mv", "tasks/untitled.md", "tasks/nameless.md");
  s.git("rm", "-q", "tasks/gone.md");
  await s.open();
  assert.equal(await s.page.locator("#deleted .command code").textContent(), "git checkout HEAD -- tasks/gone.md");
});

test("the open card says that the copy in the person's worktree differs", async (t) => {
  const s = await stage(t, { sso: ["title: SSO", "Plan."] });
  s.tool("next", "sso", "--worktree");
  await s.open("?item=sso");
  await s.button("Edit…").click();
  assert.equal(await s.page.getByText("Your copy in").count(), 0);
  await s.page.getByLabel("Title").fill("New name");
  await s.button("Save").click();
  await s.sees("Your copy in", s.page.locator("#sheet"));
});
