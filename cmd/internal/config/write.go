package config

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"pullwork/markdown"
)

const templateBody = `
# Items are normally held back if their plan may no longer fit the code.
# Each line here allows one such case, and its text is recorded as the reason.
# If you delete a line, such items need --accept-gap REASON.
accept:
  drifted: changes outside a plan's scope rarely break it
  missing_base: pages may be written by hand, with no planned base
  siblings: items of one board are planned together
  # reclaim: a dead agent's work is taken over without --reclaim

# The branch that work merges into. Default: origin/HEAD's, main, master, trunk.
# target: main
# fetch_ttl: 5m             # how long a fetch of the target counts as current

# land:
#   style: merge            # or squash, or pr for pull requests on GitHub
#   push: false             # land on the target's upstream, by a push
#   timeout: 30m            # for one run of the check or the set-up
#   checks: 1               # how many runs of the check may go at once
#   keep: []                # folders that stay from one check to the next, such as node_modules
#   review_apps: []         # apps whose reviews of a pull request go to an agent, such as copilot

# Review. The run's own agent reviews each item, unless you choose another reviewer here.
# review:                   # or: off
#   agent: ""               # another client, such as codex
#   command: ""             # exit 0 approves, and 1 returns the item
# tests: []                 # more files that belong to the check
# old_tests_check: ""       # the command that runs the tests as they were before. Default: the check
# protect: []               # more files that need a person's approval

# The limits and settings of a run.
# max_cost: off             # dollars for one run's agents and reviews
# max_tokens: off           # such as 20M, for a client that reports no cost
# until: off                # start no attempt after 07:00, or after 8h
# follow_ups: 5             # how many of the items that agents add a run may start
# models: []                # the cheapest first; an item that fails moves to the next
# notify: ""                # a shell command to run whenever something needs you
# sandbox: false            # confine agents, set-ups and checks, with bubblewrap
# sandbox_writable: []      # more paths that they may write to there
# allow: []                 # more commands that a client may run

# overlap: avoid            # or wait: skip what shares files with unlanded work
# wip_limit: 1              # items that one actor may hold at once
# grace: 60s                # how long an expired lease still holds its item
# merge_wait: 7d            # when finished, unmerged work is overdue

# skip: []                  # labels or field values that keep an item from being offered
# agents: []                # assignees who are agents, beside agent:*
# aliases: {}               # one person's names, as name: [other, names]

# contracts: []             # files, folders or globs; a change to one makes every plan stale
# stale_after_days: 30      # 0 is never
# stale_after_commits: 0    # 0 is never

# worktree_dir: ""          # for next --worktree. Default: beside the repository
# handoff_dir: .kiwi/state/handoffs
# builder: false            # add the flow-agents command to each handoff
# trailer: true             # the hooks add a Work-Item trailer to commits
# claims_remote: ""         # a remote or URL that shares leases between machines
# claims_prefix: refs/kiwi/ # or refs/heads/kiwi/, for a host that takes only branches
`

// Suggested are the commands that a project of its kind usually has. Either may be empty.
type Suggested struct {
	Check string `json:"check,omitempty"`
	Setup string `json:"setup,omitempty"`
}

func (s Suggested) pairs() [][2]string { return [][2]string{{"check", s.Check}, {"setup", s.Setup}} }

// AddTo returns a config's text with the commands whose keys it lacks.
func (s Suggested) AddTo(data []byte) (_ []byte, err error) {
	for _, pair := range s.pairs() {
		if err == nil && pair[1] != "" && !HasKey(data, pair[0]) {
			data, err = SetKey(data, pair[0], pair[1])
		}
	}
	return data, err
}

// Template returns the commented file that init writes. Unmapped are the
// board's status words that mean nothing yet.
func Template(board, dialect string, unmapped []string, suggested Suggested) []byte {
	var b strings.Builder
	fmt.Fprintf(&b, "# Settings for git pull-work. Commit this file. Every key is optional.\nversion: %d\n\n", version)
	b.WriteString("# The folder of pages, and the tool whose format they are in.\n")
	writeKeys(&b, [][2]string{{"board", board}, {"dialect", dialect}})
	b.WriteString("\n# The board's own status words, each mapped to one of: backlog, todo, ready,\n")
	b.WriteString("# in_progress, blocked, review, verification, done, cancelled.\n")
	if len(unmapped) == 0 {
		b.WriteString("# statuses: {}\n")
	} else {
		b.WriteString("# Items with these words are not offered until you map them:\n# statuses:\n")
		for _, word := range unmapped {
			fmt.Fprintf(&b, "#   %s: backlog\n", quote(word))
		}
	}
	b.WriteString("\n# Shell commands. check runs your tests, and work is merged only if it passes. setup prepares a new worktree.\n")
	writeKeys(&b, suggested.pairs())
	b.WriteString(templateBody + gitHubTemplate)
	return []byte(b.String())
}

// writeKeys writes keys with their values, and comments out those that have none.
func writeKeys(b *strings.Builder, pairs [][2]string) {
	for _, pair := range pairs {
		if pair[1] == "" {
			b.WriteString("# ")
		}
		fmt.Fprintf(b, "%s: %s\n", pair[0], quote(pair[1]))
	}
}

// HasKey reports whether a config's text has a top-level key, with any value or none.
func HasKey(data []byte, key string) bool {
	_, entries, _ := readDocument(data) // one that cannot be read has none
	return slices.ContainsFunc(entries, func(e entry) bool { return e.name == key })
}

// quote spells text as a YAML value on one line.
func quote(text string) string {
	out, err := yaml.Marshal(text)
	if line := strings.TrimSuffix(string(out), "\n"); err == nil && !strings.Contains(line, "\n") {
		return line
	}
	return strconv.QuoteToASCII(text)
}

// SetKey returns data with one top-level key set to the text value, and every
// other byte as it was. It fails with an [*Error] rather than return a file
// that [Load] would refuse or read differently.
func SetKey(data []byte, key, value string) ([]byte, error) {
	out, fault := setKey(data, key, value)
	if fault != nil {
		fault.File = Path
		return nil, fault
	}
	return out, nil
}

func setKey(data []byte, key, value string) ([]byte, *Error) {
	text, before, fault := readDocument(data)
	if fault != nil {
		return nil, fault
	}
	byHand := &Error{Message: "is laid out so that " + key + " cannot be set safely", Hint: fmt.Sprintf("write `%s: %s` there by hand", key, quote(value))}
	named := func(e entry) bool { return e.name == key }
	want := len(before)
	if i := slices.IndexFunc(before, named); i >= 0 {
		text = replaceValue(text, before[i], quote(value))
	} else {
		text = appendKey(text, before, key+": "+quote(value))
		want++
	}
	out := markdown.EncodeText(text, data)
	_, after, fault := readDocument(out)
	if i := slices.IndexFunc(after, named); fault != nil || len(after) != want || i < 0 || after[i].value.Value != value {
		return nil, byHand
	}
	if _, fault := parse(out); fault != nil {
		return nil, fault
	}
	return out, nil
}

// replaceValue rewrites what stands between e's colon and its line's comment.
func replaceValue(text string, e entry, value string) string {
	lines := strings.SplitAfter(text, "\n")
	if e.key.Line > len(lines) {
		return text
	}
	line := lines[e.key.Line-1]
	head, rest, _ := strings.Cut(line, ":")
	old := strings.TrimRight(rest, " \t\r\n")
	for _, comment := range []string{e.value.LineComment, e.key.LineComment} {
		old = strings.TrimRight(strings.TrimSuffix(old, strings.TrimSpace(comment)), " \t")
	}
	gap := old[:len(old)-len(strings.TrimLeft(old, " \t"))]
	if gap == "" {
		gap = " "
	}
	lines[e.key.Line-1] = head + ":" + gap + value + rest[len(old):]
	return strings.Join(lines, "")
}

func appendKey(text string, siblings []entry, line string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	if len(siblings) > 0 {
		text += strings.Repeat(" ", siblings[0].key.Column-1)
	}
	return text + line + newline
}
