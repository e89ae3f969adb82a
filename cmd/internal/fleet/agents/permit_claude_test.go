package agents

import "testing"

func TestClaudesRulesSpellADriveAsAFolder(t *testing.T) {
	for path, want := range map[string]string{"C:/Users/a/.git": "//c/Users/a/.git", "/home/a:b/.git": "//home/a:b/.git"} {
		if got := claudePath(path); got != want {
			t.Errorf("%s became %s, want %s", path, got, want)
		}
	}
}
