// Package selection holds the rules by which work is handed out. It does no
// I/O and reads no clock: callers pass in the facts and the time, so every
// front end, and every machine, reaches the same answer from the same facts.
//
// The rules come in four groups.
//
//   - A [Graph] joins items by their blockers and parents. It says which are
//     ready, why the others are not, and in which order to offer them.
//   - A [Record] is all that is remembered about one path: its lease, the work
//     that earlier holders left, a finish that awaits its merge, and work that
//     came back or waits for an answer. Only its methods change it.
//   - [Policy.State] reads an item's page and record, and says where it is in
//     its life, what it needs a person for, and what can be done to it.
//     [Policy.Permit] says whether a caller may take it.
//   - [Thresholds.Judge] says whether a plan still fits the code, and an
//     [Overlap] which live claims expect to change the same files.
package selection
