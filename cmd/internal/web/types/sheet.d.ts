// The open card, with its changes and its logs.

/** A part of the open card. */
type Tab = "" | "changes" | "log";

interface Link {
  id: string;
  path?: string;
  title: string;
  column?: ColumnID;
  relation?: string;
}

interface Links {
  total: number;
  links: Link[];
}

interface Drift {
  classification: string;
  commits_since: number | null;
  planned_age_days: number | null;
  planned_base_sha: string;
  target_ref: string;
  changed_files: string[];
  intersections: string[];
  material_drift: string[];
  reasons: string[];
}

interface Happening {
  at: string;
  actor: string;
  what: string;
  detail?: string;
  commit?: string;
}

interface Sheet {
  /** Why GitHub could not be asked, if the card is from the copy. */
  outage?: Failure;
  form: Form | null;
  host?: string;
  notes_html: string;
  plan_changes: boolean;
  check?: { passed: boolean; outdated: boolean; log: string };
  hold?: Hold;
  card: Card;
  html: string;
  drift: Drift | null;
  handoff_html: string;
  history: Happening[];
  waits_for: Links;
  unblocks: Links;
}

interface Changes {
  branch: string;
  base: string;
  commit: string;
  commits: { sha: string; author: string; subject: string; at: string }[];
  files: { path: string; from?: string; added: number; removed: number; binary?: boolean }[];
  landed?: boolean;
  total_commits: number;
  total_files: number;
  added: number;
  removed: number;
  uncommitted?: string;
  command: string;
}

interface Diff {
  text: string;
  cut: boolean;
  command: string;
}

interface LogPart {
  logs: { name: string; title: string }[];
  log: string;
  text: string;
  unfinished: string;
  next: string;
  skipped: boolean;
  command: string;
}

interface Reads {
  card: Sheet;
  changes: Changes;
  diff: Diff;
  logs: LogPart;
}
