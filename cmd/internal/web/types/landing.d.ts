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
  /** Who started the run that some terms are from, and when. */
  run?: { by: string; at: string };
  left_out?: string;
}

interface Companion {
  id: string;
  path?: string;
  title: string;
}

/** The other work that lands with an item, or that it has to wait for. */
interface Stack {
  tag: string;
  with: Companion[];
  waits_for: Companion[];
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
    body: AgreedTerms & { items?: string[]; commit?: string; lease_tag?: string; queue_tag?: string; keep_gate?: boolean; hold_tag?: string; stack_tag?: string };
    answer: Landed;
  };
}
