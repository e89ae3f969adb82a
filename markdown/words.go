package markdown

// key is a neutral front-matter key.
type key uint8

const (
	keyOther key = iota
	keyID
	keyRef
	keyTitle
	keyStatus
	keyPriority
	keyBlockedBy
	keyBlocks
	keyParent
	keyAssignee
	keyLabels
	keyMilestone
	keyRisk
	keyOrder
	keyBlocked
	keyBaseRef
	keyBaseSHA
	keyPlannedAt
	keyScope
	keyExpected
	// The rest belong to other tools, and are only read where a dialect names them.
	keyBlockReason
	keyClaimedBy
	keyClaimedAt
	keyCount
)

var keyTable = [keyCount]struct {
	name  string
	also  string // other spellings, on every board
	list  bool
	prose bool // "#7" in the value is text, not a comment
}{
	keyID:          {name: "id"},
	keyRef:         {name: "ref"},
	keyTitle:       {name: "title", prose: true},
	keyStatus:      {name: "status", also: "state"},
	keyPriority:    {name: "priority"},
	keyBlockedBy:   {name: "blocked_by", also: "depends_on depends dependencies deps blockers", list: true, prose: true},
	keyBlocks:      {name: "blocks", also: "blocking", list: true, prose: true},
	keyParent:      {name: "parent", also: "parent_id parent_task_id", prose: true},
	keyAssignee:    {name: "assignee", also: "assignees assigned_to", list: true},
	keyLabels:      {name: "labels", also: "label tags tag", list: true},
	keyMilestone:   {name: "milestone"},
	keyRisk:        {name: "risk"},
	keyOrder:       {name: "order", also: "ordinal"},
	keyBlocked:     {name: "blocked", prose: true},
	keyBaseRef:     {name: "planned_base_ref"},
	keyBaseSHA:     {name: "planned_base_sha"},
	keyPlannedAt:   {name: "planned_at"},
	keyScope:       {name: "planning_scope_refs", list: true},
	keyExpected:    {name: "expected_files", list: true},
	keyBlockReason: {name: "block_reason", prose: true},
	keyClaimedBy:   {name: "claimed_by"},
	keyClaimedAt:   {name: "claimed_at"},
}

// Keys returns the neutral front-matter keys.
func Keys() []string { return keyNames(keyBlockReason) }

func keyNames(end key) []string {
	var names []string
	for _, k := range keyTable[keyID:end] {
		names = append(names, k.name)
	}
	return names
}

const (
	statusBacklog      = "backlog"
	statusTodo         = "todo"
	statusReady        = "ready"
	statusInProgress   = "in_progress"
	statusBlocked      = "blocked"
	statusReview       = "review"
	statusVerification = "verification"
	statusDone         = "done"
	statusCancelled    = "cancelled"
	defaultPriority    = 3
)

// statusTable has each neutral status, the words that mean it on any board,
// and the status to write in its place on a board that has no word for it.
var statusTable = [...]struct{ name, also, instead string }{
	{statusBacklog, "draft icebox someday later deferred triage idea", ""},
	{statusTodo, "open notstarted", statusReady},
	{statusReady, "", statusTodo},
	{statusInProgress, "doing wip started", ""},
	{statusBlocked, "onhold waiting", ""},
	{statusReview, "inreview codereview needsreview", ""},
	{statusVerification, "qa testing verify", statusReview},
	{statusDone, "completed complete closed finished resolved", ""},
	{statusCancelled, "canceled wontdo wontfix scrapped superseded abandoned dropped rejected duplicate obsolete archived", statusDone},
}

func isStartable(status string) bool { return status == statusTodo || status == statusReady }
func isInReview(status string) bool  { return status == statusReview || status == statusVerification }
func isFinished(status string) bool  { return status == statusDone || status == statusCancelled }

func statusNames() []string {
	names := make([]string, len(statusTable))
	for i, s := range statusTable {
		names[i] = s.name
	}
	return names
}

// priorityTable has the words for priorities 1 to 5 on any board.
var priorityTable = [...]string{
	"1 p0 critical urgent highest", "2 p1 high", "3 p2 medium normal med", "4 p3 low", "5 p4 lowest deferred",
}

var risks = [...]string{"low", "medium", "high"}
