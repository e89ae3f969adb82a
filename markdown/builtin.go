package markdown

import (
	"strings"
	"time"

	"pullwork/markdown/internal/neutral"
)

// spec is a Definition with the habits of one tool that config cannot change.
// Its fields are exported only so that they count in the fingerprint.
type spec struct {
	Definition
	Name string
	Dir  string

	// Finding pages.
	Recursive   bool          // folders include their subfolders
	SkipIndexes bool          // index.md and _*.md are no pages
	NamedByID   bool          // a page's name starts with the first id prefix
	Needs       []neutral.Key // the keys without which the tool does not count a page
	Cards       bool          // KiwiFS's rules: a page says that it is a task, its state wins, and priority 0 is first
	IDEnds      []string      // what may follow the id in a file's name, in the order to try

	// Reading and editing.
	Columns      []string            // the statuses in the tool's config
	Final        []string            // the columns that the tool counts as finished
	OnlyFinal    bool                // it counts no other word so
	Moves        map[string][]string // the columns to which each leads; nil allows any move
	FinishedAt   string              // the key that holds when an item was finished
	NeutralWords bool                // the neutral words are the board's own, and no others are allowed
	AnyStatus    bool                // the tool ignores the letter case of a status
	TitleHeading bool                // the title is the first heading, not a key
	TextOrder    bool                // the manual order sorts as text even when it is digits
	OneAssignee  bool                // the tool cannot read a list there
	KeepLists    bool                // the tool needs an emptied list to stay, as []
	Sections     bool                // Backlog.md's marker comments stand around sections
	ClaimTimeout time.Duration       // of the tool's own claims; 0 is never
	NoteStart    string              // what leads a note, from {at} and {actor}

	// Making pages.
	Template    string // the front matter, from {id} and {at}; a key left empty is filled in
	DateLayout  string // of {at}
	IDLength    int    // of a random id
	IDPadding   int    // zeros before a new number
	NamePadding int    // the same, in the file's name only
	NextID      int    // the tool's own counter
	UpperIDs    bool   // TASK-7 in the page, task-7 in its name
	TitleCase   bool   // file names keep the title's capitals

	configs   []string // the tool's config files, which mark its board
	configKey string   // tells its config.yml from another tool's
	configure func(s *spec, file string, text []byte) error
}

// ownKeys lists a tool's keys as "neutral" or "neutral=its_name".
func ownKeys(list string) map[string]Words {
	keys := map[string]Words{}
	for entry := range strings.FieldsSeq(list) {
		name, _, _ := strings.Cut(entry, "=")
		keys[name] = Words{entry[strings.IndexByte(entry, '=')+1:]}
	}
	return keys
}

const native = "native"

func builtins() []*spec {
	return []*spec{{
		Name: native, Dir: "tasks", Recursive: true, SkipIndexes: true, NeutralWords: true,
	}, {
		Name: "backlog-md", Dir: "backlog",
		configs:   []string{"backlog/config.yml", "backlog/config.yaml", ".backlog/config.yml", ".backlog/config.yaml", "backlog.config.yml"},
		configure: configureBacklog, configKey: "project_name",
		Definition: Definition{
			Folders: []Folder{
				{Path: "tasks"},
				{Path: "completed", Status: neutral.Done},
				{Path: "drafts", Status: "backlog"},
				{Path: "archive/tasks", Status: neutral.Cancelled, Archived: true},
			},
			Keys: ownKeys("id title status assignee labels milestone blocked_by=dependencies parent=parent_task_id " +
				"priority order=ordinal expected_files=modified_files"),
			Priorities: map[string]Words{"2": {"high"}, "3": {"medium"}, "4": {"low"}},
			IDs:        idsNumber, IDPrefixes: Words{"task-"}, FileName: "{id} - {slug}.md",
			Plan: planComment, Notes: "Implementation Notes",
		},
		Columns:   []string{"To Do", "In Progress", "Done"},
		NamedByID: true, IDEnds: []string{" - "}, UpperIDs: true, TitleCase: true, AnyStatus: true, Sections: true,
		Template:   "id:\ntitle:\nstatus:\nassignee: []\ncreated_date: '{at}'\nlabels: []\ndependencies: []\n",
		DateLayout: "2006-01-02 15:04",
	}, {
		Name: "beans", Dir: ".beans", configs: []string{".beans.yml"}, configure: configureBeans,
		Definition: Definition{
			Folders: []Folder{{Path: "."}, {Path: "archive", Archived: true}},
			Keys:    ownKeys("title status priority labels=tags order parent blocks=blocking blocked_by"),
			Statuses: map[string]Words{
				"backlog": {"draft"}, neutral.Todo: {"todo"}, "in_progress": {"in-progress"},
				neutral.Done: {"completed"}, neutral.Cancelled: {"scrapped"},
			},
			Priorities: map[string]Words{"1": {"critical"}, "2": {"high"}, "3": {"normal"}, "4": {"low"}, "5": {"deferred"}},
			IDs:        idsRandom, FileName: "{id}--{slug}.md", Plan: planComment,
		},
		Recursive: true, IDEnds: []string{"--", "."}, TextOrder: true,
		Template: "# {id}\ntitle:\nstatus:\ntype: task\ncreated_at: {at}\nupdated_at: {at}\n",
	}, {
		Name: "kanban-md", Dir: "kanban", configs: []string{"kanban/config.yml"}, configure: configureKanban, configKey: "next_id",
		Definition: Definition{
			Folders: []Folder{{Path: "tasks"}},
			Keys: ownKeys("id title status priority assignee labels=tags parent blocked_by=depends_on " +
				"blocked block_reason claimed_by claimed_at"),
			Statuses: map[string]Words{
				"backlog": {"backlog"}, neutral.Todo: {"todo"}, "in_progress": {"in-progress"}, "review": {"review"},
				neutral.Done: {"done"}, neutral.Cancelled: {"archived"},
			},
			Priorities: map[string]Words{"1": {"critical"}, "2": {"high"}, "3": {"medium"}, "4": {"low"}},
			IDs:        idsNumber, FileName: "{id}-{slug}.md", Plan: planComment,
		},
		IDEnds: []string{"-"}, NamePadding: 3, OneAssignee: true,
		Needs: []neutral.Key{neutral.KeyID, neutral.KeyStatus}, OnlyFinal: true, FinishedAt: "completed",
		Template: "id:\ntitle:\nstatus:\npriority: medium\ncreated: {at}\nupdated: {at}\n",
	}, {
		Name: "ticket", Dir: ".tickets",
		Definition: Definition{
			Folders:    []Folder{{Path: "."}},
			Keys:       ownKeys("blocked_by=deps labels=tags"),
			Statuses:   map[string]Words{neutral.Todo: {"open"}, "in_progress": {"in_progress"}, neutral.Done: {"closed"}},
			Priorities: map[string]Words{"1": {"0"}, "2": {"1"}, "3": {"2"}, "4": {"3"}, "5": {"4"}},
			IDs:        idsRandom, Notes: "Notes", Assignee: assigneeIgnored,
		},
		Needs: []neutral.Key{neutral.KeyID}, TitleHeading: true, OneAssignee: true, KeepLists: true,
		Template: "id:\nstatus:\ndeps: []\nlinks: []\ncreated: {at}\ntype: task\npriority: 2\n",
	}, {
		Name: "kiwifs", Dir: "tasks", configs: []string{".kiwi/workflows/tasks.json"}, configure: configureKiwi,
		Definition: Definition{Keys: ownKeys("status=state")},
		Cards:      true, Recursive: true, SkipIndexes: true, NeutralWords: true, NoteStart: "### {at} — {actor}\n\n- ",
		Template: "type: task\ntitle:\nworkflow: tasks\nstate:\npriority: 3\n",
	}}
}
