// Writing pages, and committing them.

interface Uncommitted {
  total: number;
  held: number;
  command: string;
  on_target: boolean;
  pages: UncommittedPage[];
  deleted?: Deleted;
  tag: string;
}

interface UncommittedPage {
  path: string;
  change: "added" | "changed" | "removed";
  staged_differs?: boolean;
  held_by?: string;
}

interface Deleted {
  paths: string[];
  total: number;
  restore: string;
}

interface Kanban {
  priorities: number[];
}

interface Field {
  key: string;
  value: string;
}

interface Values {
  fields: Field[];
  text: string | null;
}

interface Form extends Values {
  etag: string;
  priorities: number[];
  worktree?: string;
  differs?: boolean;
}

interface RebasedDraft {
  path: string;
  their_lines: string[];
  form: Form;
  changes: Values;
  clashes: string[];
  text_merged: boolean;
}

interface NewTask {
  request_id: string;
  title: string;
  text: string;
  status: string;
  priority: string;
  assignee: string;
  milestone: string;
  blocked_by: string[];
  labels: string[];
  planning_scope_refs: string[];
}

interface Reads {
  form: Form;
  source: { text: string; etag: string };
}

interface Writes {
  commit: { body: { item?: string; tag: string }; answer: Warned & { paths: string[] } };
  "rebase-draft": { body: { item: string; id: string; base: Values; changes: Values }; answer: RebasedDraft };
  correct: { body: { path: string; text: string }; answer: Warned };
  new: { body: NewTask; answer: Warned & { id: string } };
  edit: { body: { item: string; fields: Field[]; text?: string }; answer: Warned };
}
