// What the board says of a run that has ended.

interface Kanban {
  /** Why the last run left work, and the command that goes on. */
  stopped?: { message: string; hint: string };
}
