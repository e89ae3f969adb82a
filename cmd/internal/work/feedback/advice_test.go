package feedback

import (
	"os"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
	"pullwork/cmd/internal/testkit/worktest"
	"pullwork/selection"
)

func TestAdviceFollowsAReviewAndOutlastsItsCut(t *testing.T) {
	ws := worktest.Open(t, testkit.NewRepo(t), testkit.Person)
	fitted, log := FitWithAdvice(ws, "sso", "rejected", strings.Repeat("Use a table. ", longestText), "Post nothing.\n\n")
	whole, err := os.ReadFile(log)
	testkit.Must(t, err)
	if !strings.HasSuffix(fitted, "For the agent: Post nothing.") || !strings.Contains(string(whole), "Post nothing.") {
		t.Errorf("the record or the log lacks the advice: %s", fitted)
	}
	said := WithoutAdvice(selection.Feedback{Text: fitted, OnPull: true})
	if !strings.HasPrefix(said, "Use a table.") || strings.Contains(said, "Post nothing") {
		t.Errorf("a person reads: %s", said)
	}
}
