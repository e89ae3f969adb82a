// Writing pages, and committing them.

interface Uncommitted {
  total: number;
  command: string;
  on_target: boolean;
  pages: { path: string; change: "added" | "changed" | "removed"; staged_differs?: boolean }[];
  tag: string;
}

interface Field {
  key: string;
  value: string;
}

interface Form {
  fields: Field[];
  text: string | null;
  etag: string;
}

interface NewTask {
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
  source: { text: string; etag: string };
}

interface Writes {
  commit: { body: { item?: string; tag: string }; answer: { paths: string[] } };
  correct: { body: { path: string; text: string }; answer: Warned };
  new: { body: NewTask; answer: Warned & { id: string } };
  edit: { body: { item: string; fields: Field[]; text?: string }; answer: Warned };
}
