// The night, and the undoing of what landed in it. Package night defines them.

interface LandedItem {
  id: string;
  path: string;
  title: string;
  at: string;
  fate?: "page_gone" | "reopened" | "landed_again";
  commits: string[];
  summary: string;
  explanation?: string;
  files: string[];
  added: number;
  removed: number;
  attempts: number;
  model?: string;
  review: (Verdict & { model?: string }) | null;
  overridden_by?: string;
  findings: Finding[];
  cost?: string;
  used?: string;
}

interface HeldItem {
  id: string;
  path: string;
  title: string;
  message: string;
  hold?: Hold;
  stack?: Stack;
  commit: string;
  lease_tag: string;
}

interface Spending {
  cost?: string;
  used?: string;
  budgets: { began: string; spent: string; limit: string; share: number }[];
  unlanded: { id: string; attempts: number; cost: string }[];
}

type SpanKind = "agent" | "setup" | "review" | "check" | "waiting" | "pause";

interface Bar {
  kind: SpanKind;
  from: string;
  to: string;
  running?: boolean;
  items?: string[];
  outcome?: string;
  failed?: boolean;
}

interface Lane {
  name: string;
  job?: boolean;
  bars: Bar[];
}

interface Chart {
  from: string;
  to: string;
  totals: { kind: SpanKind; seconds: number }[];
  lanes: Lane[];
}

interface Night {
  since: string;
  target: string;
  look_at: LandedItem[];
  landed: LandedItem[];
  total: number;
  items: number;
  queued: { id: string; message: string }[];
  undone: { id: string; commit: string; at: string }[];
  held: HeldItem[];
  spending: Spending;
  charts: Chart[];
  stopped?: { message: string; hint: string };
  warnings: { message: string; at: string }[];
  created: { id: string; title: string; by: string }[];
  steps_up: { id: string; from: string; to: string; why: string }[];
  denied?: { commands: { id: string; client: string; command: string }[]; config_line?: string };
}

interface UndoAnswer extends Warned {
  items: { id: string; title: string; reverted: string[] }[];
  dependents: string[];
  landed_together?: string[];
  collided_with?: string[];
  log?: string;
}

interface Reads {
  night: Night;
}

interface Writes {
  undo: { body: AgreedTerms & { items: string[]; feedback: string; drop: boolean; dry_run?: boolean }; answer: UndoAnswer };
}
