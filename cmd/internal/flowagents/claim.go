package flowagents

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

const (
	// ClaimLabel is on an issue for as long as it is claimed.
	ClaimLabel = "agent:claimed"
	// DefaultTerm is how long a claim lasts that does not say.
	DefaultTerm = 30 * time.Minute

	claimMarker   = "<!-- flow-agents:assignment-claim -->"
	schemaVersion = "1.0"
	claimRole     = "AssignmentClaimRecord"
	artifactRoot  = ".kontourai/flow-agents"
)

// The statuses of a claim.
const (
	Claimed    = "claimed"
	Released   = "released"
	Superseded = "superseded"
)

// A Claim is the record of who has a work item.
type Claim struct {
	SchemaVersion string       `json:"schema_version"`
	Role          string       `json:"role"`
	SubjectID     string       `json:"subject_id"`
	Actor         Actor        `json:"actor"`
	ActorKey      string       `json:"actor_key"`
	WorkItemRef   string       `json:"work_item_ref"`
	ClaimedAt     time.Time    `json:"claimed_at"`
	TTLSeconds    int64        `json:"ttl_seconds"`
	Branch        string       `json:"branch"`
	ArtifactDir   string       `json:"artifact_dir"`
	Status        string       `json:"status"`
	AuditTrail    []Transition `json:"audit_trail,omitempty"`
	// Lease is set on a claim that git pull-work wrote. flow-agents passes it through.
	Lease *Lease `json:"pull_work,omitempty"`
}

// A Transition is one change of a claim's status.
type Transition struct {
	At         string `json:"at"`
	Transition string `json:"transition"`
	From       *Actor `json:"from_actor"`
	To         *Actor `json:"to_actor"`
	Reason     string `json:"reason,omitempty"`
}

// A Lease says which of git pull-work's leases a claim mirrors.
type Lease struct {
	Version int    `json:"version"`
	Actor   string `json:"actor"`
	// Lock names the store that holds the lease. Whoever shares that store asks
	// it who has the item, and pays the claim no heed.
	Lock string `json:"lock"`
	// WrittenAt is when the comment was last posted or edited.
	WrittenAt time.Time `json:"written_at"`
	// Waiting says why the claim outlasts its lease, as for work that awaits its merge.
	Waiting string `json:"waiting,omitempty"`
	// Assignees were there before the claim, and stay after it.
	Assignees []string `json:"assignees,omitempty"`
}

// NewClaim returns actor's claim of ref, for work on branch.
func NewClaim(ref string, actor Actor, branch string, from, until time.Time) Claim {
	claim := Claim{
		SchemaVersion: schemaVersion, Role: claimRole, SubjectID: Slug(ref), Actor: actor, ActorKey: actor.SessionID,
		WorkItemRef: ref, ClaimedAt: from, Branch: branch, ArtifactDir: artifactRoot + "/" + Slug(ref), Status: Claimed,
	}
	claim.Extend(until)
	return claim
}

// Until is when the claim lapses.
func (c *Claim) Until() time.Time {
	const longest = 10 * 365 * 24 * 60 * 60
	if c.TTLSeconds <= 0 {
		return c.ClaimedAt.Add(DefaultTerm)
	}
	return c.ClaimedAt.Add(time.Duration(min(c.TTLSeconds, longest)) * time.Second)
}

// Extend makes the claim last until then. Its start stays, so that every reader
// of ttl_seconds reaches the same end.
func (c *Claim) Extend(until time.Time) { c.TTLSeconds = int64(until.Sub(c.ClaimedAt) / time.Second) }

// End releases the claim or, with a successor, marks it as superseded.
func (c *Claim) End(at time.Time, successor *Actor, reason string) {
	change := Transition{At: at.Format(time.RFC3339), Transition: "release", From: new(c.Actor), To: successor, Reason: reason}
	c.Status = Released
	if successor != nil {
		c.Status = Superseded
		change.Transition = "supersede"
	}
	c.AuditTrail = append(c.AuditTrail, change)
}

// Comment returns the claim as the text of an issue's comment.
func (c *Claim) Comment() string {
	state := c.Status
	if state == Claimed {
		state = "held until " + c.Until().UTC().Format("2006-01-02 15:04 UTC")
		if c.Lease != nil && c.Lease.Waiting != "" {
			state += ", `" + strings.NewReplacer("`", "'", "\n", " ").Replace(c.Lease.Waiting) + "`"
		}
	}
	record, _ := json.MarshalIndent(c, "", "  ") // its fields always encode
	// A backtick in a value could end the block.
	safe := strings.ReplaceAll(string(record), "`", `\u0060`)
	return fmt.Sprintf("%s\nThe claim of `%s`: %s.\n\n```json\n%s\n```", claimMarker, NamedActor(c.ActorKey, "").SessionID, state, safe)
}

// IsClaim reports whether a comment sets out to be a claim. One that only quotes
// the marker does not.
func IsClaim(comment string) bool { return strings.HasPrefix(strings.TrimSpace(comment), claimMarker) }

// ParseClaim reads the record in a comment of which [IsClaim] is true.
func ParseClaim(comment string) (Claim, error) {
	_, block, _ := strings.Cut(comment, "```json")
	block, _, _ = strings.Cut(block, "```")
	var claim Claim
	if err := json.Unmarshal([]byte(block), &claim); err != nil {
		return Claim{}, fmt.Errorf("its JSON block cannot be read: %w", err)
	}
	if claim.SchemaVersion != schemaVersion || claim.Role != claimRole {
		return Claim{}, fmt.Errorf("it is no %s of version %s", claimRole, schemaVersion)
	}
	return claim, nil
}
