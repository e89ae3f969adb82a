// Package markdown turns the bytes of a backlog page into a work item, and
// edits them. It knows nothing of git or of which item comes next.
//
// # Dialects
//
// Every tool that keeps a board in markdown has its own folders, key names and
// words. A [Definition] states them as data, [Detect] finds the one in use,
// and the resulting [Dialect] translates between it and one neutral
// vocabulary. There is one reader and one editor for all of them.
//
// # Reading
//
// Pages are typed by people and saved by many editors, so [Dialect.Parse]
// accepts whatever has one plain meaning, valid YAML or not. What has two
// meanings or none is a [Problem] with a line, never a guess. On a board that no
// tool keeps, a page may also state its status, priority and blockers in its
// text, or have its status from a folder.
//
// # Editing
//
// Pages belong to their authors. [Dialect.Set] and [Dialect.AddNote] splice
// new bytes into the old ones and never write a page out from a struct, so
// comments, order, quotes, unknown keys, line ends and the encoding stay. Each
// edit is read back before it is returned. Some tools drop front-matter keys
// that they do not know; on their boards such keys live in an HTML comment in
// the body.
//
// # Parts
//
// The packages below internal each do one job, and know no Dialect. Start with
// vocabulary, which holds a board's words, page, which finds a page's keys, and
// prose, which finds what its text states.
package markdown
