package secrets

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pullwork/cmd/internal/secret"
	"pullwork/cmd/internal/work/board"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/gitstore"
)

// Learn has [secret.Hide], and so every log, hide the supplied values as they are now. Call it before a command runs.
// A worktree's copies of the files count too, since they may be older. If git cannot list the files, it learns all else.
func Learn(ctx context.Context, repo *gitstore.Repo, worktree string) {
	s, _ := suppliesOf(ctx, repo.Main)
	if worktree != "" && worktree != repo.Main {
		for _, file := range slices.Concat(s.read, privateEnvsIn(worktree)) {
			s.addFile(file, headOf(filepath.Join(worktree, filepath.FromSlash(file))))
		}
	}
	for value := range s.values {
		s.suspects = append(s.suspects, value)
	}
	secret.Learn(slices.DeleteFunc(s.suspects, func(value string) bool { return namesPlace(repo, value) })...)
}

// BeforeWriting is [Learn] if the board is on a server, where what is written is published at once. A page in git passes the gate first.
func BeforeWriting(ctx context.Context, ws *workspace.Workspace) {
	if _, onServer := ws.Board.(board.Fetched); onServer {
		Learn(ctx, ws.Repo, ws.Repo.Root)
	}
}

// namesPlace reports whether a value is part of the repository's own path, or the path of a file in it.
func namesPlace(repo *gitstore.Repo, value string) bool {
	if strings.Contains(repo.CommonDir, value) {
		return true
	}
	_, err := os.Lstat(filepath.Join(repo.Root, value))
	return err == nil
}

// suspectText notes the lines of a key that has several, since output may be cut between them.
func (s *supplies) suspectText(text string) {
	isKey := strings.Contains(text, "PRIVATE KEY")
	lines := strings.FieldsFunc(strings.ReplaceAll(text, `\n`, "\n"), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines[:min(len(lines), mostValues)] {
		line = strings.TrimSpace(line)
		inKey := isKey && len(line) >= shortestWord && madeOf(line, isBase64)
		isSetting := strings.Contains(strings.TrimRight(line, "="), "=")
		if !isSetting && (inKey || looksRandom(line, shortestRandom)) {
			s.suspects = append(s.suspects, line)
		}
	}
}

func isBase64(r rune) bool {
	return r < 128 && kindOf(byte(r))&(isLetter|isDigit) != 0 || strings.ContainsRune("+/=", r)
}

// suspectFile notes the secrets of a file that no plain setting shows.
func (s *supplies) suspectFile(file, text string) {
	s.suspectText(text)
	s.suspectNamed(text)
	s.suspectRandom(text)
	name := path.Base(file)
	words := strings.Fields(text)
	if len(words) == 1 && !isEnvName(name) && namesSecret(wordsOf(file)) {
		s.suspect(words[0]) // as in secrets/db.txt
	}
	lines := strings.Split(text, "\n")
	for _, line := range lines[:min(len(lines), mostValues)] {
		line = strings.TrimSpace(line)
		if isEnvName(name) {
			s.suspectVariable(line)
		} else if strings.HasSuffix(name, "pgpass") {
			s.suspect(line[strings.LastIndexByte(line, ':')+1:])
		}
	}
	for at, word := range words {
		if strings.HasSuffix(name, "netrc") && at > 0 && words[at-1] == "password" {
			s.suspect(word)
		}
	}
}

func (s *supplies) suspect(value string) {
	if couldBeSecret(value) {
		s.suspects = append(s.suspects, value)
	}
}

// suspectVariable takes a line of a .env file. Its value may have spaces and signs without quotes, and any name.
func (s *supplies) suspectVariable(line string) {
	name, value, _ := strings.Cut(strings.TrimPrefix(line, "export "), "=")
	value, _, _ = strings.Cut(value, " #")
	whole := setting{strings.TrimSpace(name), strings.Trim(value, " \t\"'")}
	s.suspectSetting(whole)
	if whole.mayBeCode() {
		s.suspect(whole.value)
	}
}

// mayBeCode reports whether a value is a long word with letters and digits, under a name that does not say what it is.
func (s setting) mayBeCode() bool {
	words := wordsOf(s.name)
	if namesPublic(words) || slices.ContainsFunc(words, namesOrdinary) || isPlainWords(s.value) {
		return false
	}
	const fewest = 4
	letters := len(strings.Join(wordsOf(s.value), ""))
	mixed := letters >= fewest && digitsIn(s.value) >= fewest
	return mixed && len(s.value) >= shortestWord && !strings.ContainsAny(s.value, ` /\:.,@`)
}
