// The queue, and landings.

interface Terms {
  tag: string;
  check: string;
  setup: string;
  reviewer: string;
  sandbox: boolean;
  push: boolean;
  style: "merge" | "squash" | "pr";
  from_run: string[];
  left_out?: string;
}

/** The fields with which a request to land or to undo says what the person was shown. */
interface AgreedTerms {
  terms_tag: string;
  no_check: boolean;
}

interface CameBack {
  id: string;
  path: string;
  title: string;
  reason: string;
  why: string;
  log?: string;
}

interface Landing {
  terms: Terms;
  total: number;
  ready: number;
  tag: string;
  landed: number;
  queue: { id: string; path?: string; title: string; state: string; message: string }[];
  came_back: CameBack[];
  came_back_total: number;
  running?: { step: string; items: string[]; since: string };
}

interface Landed extends Warned {
  items: { id: string; outcome: string; reason?: string; message?: string }[];
  /** Why it ended early, and the way out. */
  stop?: string[];
}

interface Writes {
  land: {
    body: AgreedTerms & { items?: string[]; commit?: string; lease_tag?: string; queue_tag?: string; keep_gate?: boolean; hold_tag?: string };
    answer: Landed;
  };
}
