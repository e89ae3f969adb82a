// Package neutral has the keys, statuses and priorities into which every board's
// own words are translated, and the spellings that mean them on any board.
package neutral

// Key is a neutral front-matter key.
type Key uint8

// The keys. KeyOther stands for any that has no neutral meaning.
const (
	KeyOther Key = iota
	KeyID
	KeyRef
	KeyTitle
	KeyStatus
	KeyPriority
	KeyBlockedBy
	KeyBlocks
	KeyParent
	KeyAssignee
	KeyLabels
	KeyMilestone
	KeyRisk
	KeyOrder
	KeyBlocked
	KeyBaseRef
	KeyBaseSHA
	KeyPlannedAt
	KeyScope
	KeyExpected
	KeyVerify
	// The rest belong to other tools, and are only read where a dialect names them.
	KeyBlockReason
	KeyClaimedBy
	KeyClaimedAt
	KeyCount
)

var keys = [KeyCount]struct {
	name  string
	also  string // other spellings, on every board
	list  bool
	prose bool // "#7" in the value is text, not a comment
}{
	KeyID:          {name: "id"},
	KeyRef:         {name: "ref"},
	KeyTitle:       {name: "title", prose: true},
	KeyStatus:      {name: "status", also: "state"},
	KeyPriority:    {name: "priority"},
	KeyBlockedBy:   {name: "blocked_by", also: "depends_on depends dependencies deps blockers", list: true, prose: true},
	KeyBlocks:      {name: "blocks", also: "blocking", list: true, prose: true},
	KeyParent:      {name: "parent", also: "parent_id parent_task_id", prose: true},
	KeyAssignee:    {name: "assignee", also: "assignees assigned_to", list: true},
	KeyLabels:      {name: "labels", also: "label tags tag", list: true},
	KeyMilestone:   {name: "milestone"},
	KeyRisk:        {name: "risk"},
	KeyOrder:       {name: "order", also: "ordinal"},
	KeyBlocked:     {name: "blocked", prose: true},
	KeyBaseRef:     {name: "planned_base_ref"},
	KeyBaseSHA:     {name: "planned_base_sha"},
	KeyPlannedAt:   {name: "planned_at"},
	KeyScope:       {name: "planning_scope_refs", list: true},
	KeyExpected:    {name: "expected_files", list: true},
	KeyVerify:      {name: "verify", list: true},
	KeyBlockReason: {name: "block_reason", prose: true},
	KeyClaimedBy:   {name: "claimed_by"},
	KeyClaimedAt:   {name: "claimed_at"},
}

// KeyNames returns the names of the keys from KeyID up to end, in order.
func KeyNames(end Key) []string {
	var names []string
	for k := KeyID; k < end; k++ {
		names = append(names, k.Name())
	}
	return names
}

// KeyNamed returns the key with exactly this name, or KeyOther.
func KeyNamed(name string) Key {
	for k := KeyID; k < KeyCount; k++ {
		if k.Name() == name {
			return k
		}
	}
	return KeyOther
}

// Name returns the key as config and the native board spell it.
func (k Key) Name() string { return keys[k].name }

// Spellings returns every name that the key has on any board, divided by spaces.
func (k Key) Spellings() string { return keys[k].name + " " + keys[k].also }

// IsList reports whether the key holds a list.
func (k Key) IsList() bool { return keys[k].list }

// IsProse reports whether "#7" in the key's value is text, and not a comment.
func (k Key) IsProse() bool { return keys[k].prose }

// IsLink reports whether the key's values name other items.
func (k Key) IsLink() bool { return k == KeyBlockedBy || k == KeyBlocks || k == KeyParent }
