// The board and its cards, as far as the page reads them. Package work defines them.
// Reads and Writes are the routes below /api/work, by name. Each file here adds its own.

type ColumnID = "backlog" | "blocked" | "ready" | "in_progress" | "review" | "done";

interface Claim {
  claimed_by: string;
  claimed_at: string;
  expires_at: string;
  branch: string;
  host?: string;
}

type Action = "answer" | "land" | "reject" | "replan" | "reoffer" | "accept" | "claim" | "renew" | "release" | "redirect" | "stop" | "vouch";

interface Trouble {
  kind: string;
  label: string;
  message: string;
  hint: string;
}

interface Question {
  text: string;
  asked_by: string;
  asked_at: string;
  stopped?: boolean;
  tag: string;
}

interface Card {
  id: string;
  path: string;
  title: string;
  status: string;
  url?: string;
  status_text?: string;
  priority: number;
  assignees?: string[];
  labels?: string[];
  milestone?: string;
  claim?: Claim;
  previous?: { actor: string; branch: string; note?: string };
  column: ColumnID;
  why?: string;
  stuck?: Trouble;
  need?: Trouble;
  awaiting_merge?: { branch: string };
  returned?: { reason: string; feedback: string; attempts: number; redirected?: boolean };
  question?: Question;
  note?: { text: string; by: string; at: string };
  actions: Action[];
  caution?: string;
  model?: string;
  progress?: string;
  open_pull_request?: string;
  uncommitted?: Uncommitted;
  commit?: string;
  stack?: Stack;
  lease_tag: string;
  reopens_in?: string[];
  etag?: string;
}

interface Cards {
  total: number;
  cards: Card[];
}

interface Column extends Cards {
  id: ColumnID;
  title: string;
  accepts: boolean;
}

interface Failure {
  error: string;
  detail?: string;
  reason?: string;
  hint?: string;
}

interface Stuck extends Cards {
  kind: string;
  noun: string;
}

interface Fleet {
  runs: number;
  tag: string;
  stopping: boolean;
  now: boolean;
  by?: string;
}

interface Kanban {
  now: string;
  actor: string;
  name: string;
  target_ref: string;
  working: Cards;
  fleet?: Fleet;
  /** Why the last run left work, and the command that goes on. */
  stopped?: { message: string; hint: string };
  in_filter?: { next: Card | null; no_next?: Failure };
  next: Card | null;
  no_next?: Failure;
  stuck: Stuck[];
  needs_you: Stuck[];
  alerts: { kind: string; message: string; command: string }[];
  landing: Landing;
  uncommitted?: Uncommitted;
  shared: boolean;
  /** When GitHub last confirmed the issues, on a board of them. */
  checked_at?: string;
  unpushed?: string;
  columns: Column[];
  labels: string[];
  milestones: string[];
}

interface Warned {
  warnings?: { reason: string; message: string }[];
}

interface Reads {
  board: Kanban;
  fetch: Fetched;
}

interface Writes {
  claim: { body: { item: string; lease_duration: string }; answer: Warned & { renewed: boolean } };
  move: { body: { item: string; column: ColumnID; lease_tag: string }; answer: Warned & { column: ColumnID; changed: boolean } };
  replan: { body: { items: string[] }; answer: Warned };
  reoffer: { body: { item: string; lease_tag: string }; answer: Warned };
  answer: { body: { item: string; text: string; question_tag?: string }; answer: Warned };
  reject: { body: { item: string; feedback: string; lease_tag: string }; answer: Warned & { interrupted?: string } };
  stop: { body: { item: string; lease_tag: string } | { now: boolean; fleet_tag: string }; answer: Warned };
  set: { body: { item: string; fields: Field[] }; answer: Warned & { why_not: string[] } };
}

interface Fetched extends Warned {
  outage?: Failure;
}
