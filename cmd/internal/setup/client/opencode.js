// Written by `git pull-work init --agent opencode`. It refuses an edit to a file that another actor holds.
export const PullWork = async ({ $, directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (!["edit", "write", "apply_patch"].includes(tool)) return;
    const event = { hook_event_name: "PreToolUse", cwd: directory, tool_input: { file_path: args.filePath, command: args.patchText } };
    const hook = await $`git pull-work hooks agent opencode < ${new Response(JSON.stringify(event))}`.cwd(directory).quiet().nothrow();
    const refusal = hook.exitCode === 0 && hook.json().hookSpecificOutput?.permissionDecisionReason;
    if (refusal) throw new Error(refusal);
  },
});
