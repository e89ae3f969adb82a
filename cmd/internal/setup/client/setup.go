package client

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
	"pullwork/gitstore/workfile"
	"pullwork/markdown"
)

// A Result says what was done for one client.
type Result struct {
	Name string `json:"name"`
	// Changed are the files that were made or added to.
	Changed []string `json:"changed"`
	// Incomplete is set if the client will lack something all the same. A warning says what.
	Incomplete bool `json:"incomplete,omitempty"`
	// Next is what the person has still to do.
	Next string `json:"next"`
}

// A Setup is ready to be applied to a worktree.
type Setup struct {
	repo     *gitstore.Repo
	playbook string
	clients  []*client
}

// Plan prepares to set up the named clients. It writes nothing, and fails if any
// of their files cannot be added to.
func Plan(ws *workspace.Workspace, names []string, playbook string) (*Setup, error) {
	s := &Setup{repo: ws.Repo, playbook: playbook}
	for _, name := range names {
		c, err := find(name)
		if err != nil {
			return nil, err
		}
		for _, setting := range s.settings(c) {
			if _, _, err := s.edited(setting); err != nil {
				return nil, err
			}
		}
		if !slices.Contains(s.clients, c) {
			s.clients = append(s.clients, c)
		}
	}
	return s, nil
}

// Apply adds what each client lacks, and warns of what it will still not get.
func (s *Setup) Apply(ctx context.Context, warnings *api.Warnings) ([]Result, error) {
	if len(s.clients) == 0 {
		return nil, nil
	}
	unlock, err := s.repo.State().LockPages(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var results []Result
	for _, c := range s.clients {
		result := Result{Name: c.name, Changed: []string{}, Next: c.approval}
		for _, setting := range s.settings(c) {
			path, changed, err := s.write(setting)
			if err != nil {
				return nil, err
			}
			if changed && !slices.Contains(result.Changed, path) {
				result.Changed = append(result.Changed, path)
			}
		}
		results = append(results, result)
	}
	for i, c := range s.clients {
		for _, gap := range slices.Concat(c.gaps(s), s.ignoredFiles(ctx, c)) {
			results[i].Incomplete = true
			warnings.Add(api.ReasonClientIncomplete, c.name+": "+gap)
		}
	}
	return results, nil
}

// settings lists all that a client needs. The playbook goes where it is read once.
func (s *Setup) settings(c *client) []setting {
	playbook := setting{c.playbook, func(old []byte) ([]byte, error) {
		if hasPlaybook(old) {
			return old, nil
		}
		return appendSection(old, s.playbook), nil
	}}
	settings := slices.Clone(c.settings)
	own := s.file(playbook)
	switch text := s.read(own); {
	case !s.exists(sharedPlaybook) || hasPlaybook(text):
	case !s.exists(own):
		// A client may read the shared file only while it has none of its own.
		settings = append(settings, setting{c.playbook, whole([]byte("@" + sharedPlaybook + "\n"))})
		fallthrough
	case sharedImport.Match(text):
		playbook.files = []string{sharedPlaybook}
	}
	return append(settings, playbook)
}

func (s *Setup) path(file string) string { return filepath.Join(s.repo.Root, filepath.FromSlash(file)) }

func (s *Setup) exists(file string) bool {
	_, err := os.Stat(s.path(file))
	return err == nil
}

// read returns a file's text, which is empty if there is none.
func (s *Setup) read(file string) []byte {
	data, _ := os.ReadFile(s.path(file))
	return []byte(markdown.DecodeText(data))
}

func (s *Setup) file(setting setting) string {
	return setting.files[max(0, slices.IndexFunc(setting.files, s.exists))]
}

// edited returns a setting's file, and whether it lacks the setting.
func (s *Setup) edited(setting setting) (file string, lacks bool, err error) {
	file = s.file(setting)
	var old, edited []byte
	_, err = gitstore.Canonical(s.repo.Root, file)
	if err == nil && s.exists(file) {
		old, err = os.ReadFile(s.path(file))
	}
	if err == nil {
		edited, err = setting.edit(old)
	}
	if err != nil {
		return file, false, api.Fail(api.Invalid, api.ReasonBadClientFile, "cannot add to "+file+": "+err.Error(), "fix or move that file, and run the command again")
	}
	return file, !bytes.Equal(old, edited), nil
}

func (s *Setup) write(setting setting) (file string, changed bool, err error) {
	file, changed, err = s.edited(setting)
	if err != nil || !changed {
		return file, false, err
	}
	if s.exists(file) {
		return file, true, api.WriteFailure(file, workfile.NewWriter(s.repo.State()).Edit(s.repo.Root, file, setting.edit))
	}
	content, err := setting.edit(nil)
	if err == nil {
		err = workfile.NewWriter(s.repo.State()).Create(s.repo.Root, file, content)
	}
	return file, true, api.WriteFailure(file, err)
}

// edit adds the setting, and keeps a byte order mark where it is.
func (s setting) edit(old []byte) ([]byte, error) {
	if !utf8.Valid(old) {
		return nil, errors.New("it is not UTF-8")
	}
	edited, err := s.add([]byte(markdown.DecodeText(old)))
	return markdown.EncodeText(string(edited), old), err
}
