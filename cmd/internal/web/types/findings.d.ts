// What is said of a piece of work.

interface Finding {
  kind: string;
  message: string;
  files?: string[] | null;
}

interface Verdict {
  verdict: string;
  by: string;
  text?: string;
}

interface Testimony {
  findings: Finding[];
  summary?: string;
  explanation?: string;
  review?: Verdict | null;
  review_outdated?: boolean;
}

/** Why the gate has left work for a person. */
interface Hold extends Testimony {
  tag: string;
  commit: string;
  message: string;
  unreviewed: boolean;
}
