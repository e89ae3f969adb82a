// The queue, and landings.

interface Landing {
  check: string;
  by_pull_request: boolean;
  command?: string;
  total: number;
  ready: number;
  tag: string;
  landed: number;
  queue: { id: string; path?: string; title: string; state: string; message: string }[];
  running?: { step: string; items: string[]; since: string };
}

interface Landed extends Warned {
  items: { id: string; outcome: string; message?: string }[];
}

interface Writes {
  land: { body: { items?: string[]; commit?: string; lease_tag?: string; queue_tag?: string; no_check: boolean }; answer: Landed };
}
