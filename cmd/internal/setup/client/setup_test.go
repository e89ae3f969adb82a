package client

import (
	"os"
	"path/filepath"
	"testing"

	"pullwork/gitstore"
)

func TestAnImportAfterAByteOrderMarkIsFollowed(t *testing.T) {
	s := &Setup{repo: &gitstore.Repo{Root: t.TempDir()}, playbook: "The playbook.\n"}
	for name, text := range map[string]string{"CLAUDE.md": "\ufeff@AGENTS.md\n", sharedPlaybook: "Be kind.\n"} {
		if err := os.WriteFile(filepath.Join(s.repo.Root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	settings := s.settings(&clients[0])
	playbook := settings[len(settings)-1]
	if got := s.file(playbook); got != sharedPlaybook {
		t.Errorf("the playbook goes in %s, want %s", got, sharedPlaybook)
	}
	const want = "\ufeffBe kind.\n\nThe playbook.\n"
	if got, err := playbook.edit([]byte("\ufeffBe kind.\n")); string(got) != want || err != nil {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}
