package importer

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"pullwork/cmd/internal/testkit"
)

func TestTheDocumentsBesideAPlan(t *testing.T) {
	root := fstest.MapFS{}
	for file := range strings.FieldsSeq(`design.md requirements.md
		kiro/Requirements.md kiro/DESIGN.MD kiro/notes.md kiro/contracts/Token.sol
		change/proposal.md change/specs/auth/spec.md change/specs/auth/draft.md
		kit/spec.md kit/plan.md kit/data-model.md kit/contracts/api.yaml
		.planning/PROJECT.md .planning/STATE.md .planning/phases/02-x/02-CONTEXT.md
		docs/plans/design.md docs/plans/sso-design.md docs/plans/mail-design.md docs/specs/sso-spec.md tasks/prd-sso.md`) {
		root[file] = &fstest.MapFile{}
	}
	for plan, want := range map[string]string{
		"":                                    "",
		"tasks.md":                            "",
		"kiro/tasks.md":                       "kiro/Requirements.md kiro/DESIGN.MD",
		"change/tasks.md":                     "change/proposal.md change/specs/auth/spec.md",
		"kit/tasks.md":                        "kit/spec.md kit/plan.md kit/data-model.md kit/contracts/api.yaml",
		"kit/plan.md":                         "kit/spec.md kit/data-model.md kit/contracts/api.yaml",
		".planning/ROADMAP.md":                ".planning/PROJECT.md",
		"docs/plans/SSO-plan.md":              "docs/plans/sso-design.md docs/specs/sso-spec.md",
		"docs/plans/other.md":                 "",
		"tasks/tasks-prd-sso.md":              "tasks/prd-sso.md",
		".planning/phases/02-x/02-01-PLAN.md": ".planning/PROJECT.md .planning/phases/02-x/02-CONTEXT.md",
	} {
		testkit.Same(t, "beside "+plan, strings.Join(documentsBeside(root, plan), " "), want)
	}
	for n := range 50 {
		root[fmt.Sprintf("kit/contracts/%d.json", n)] = &fstest.MapFile{}
	}
	testkit.Same(t, "of many", len(documentsBeside(root, "kit/tasks.md")), mostDocuments)
}
