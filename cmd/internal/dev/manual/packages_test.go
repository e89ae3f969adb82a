//go:build linux

package manual

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pullwork/cmd/internal/testkit"
)

// quickGo stands for go. It compiles for this machine only, and gives each other platform a
// script that says what it was to be. `make check` vets the code for those.
const quickGo = `#!/bin/sh
if [ "$1" != build ] || [ "$GOOS/$GOARCH" = ` + runtime.GOOS + "/" + runtime.GOARCH + ` ]; then
	exec go "$@"
fi
for arg; do
	[ "$last" != -o ] || out=$arg
	case $arg in *.version=*) version=${arg##*=} ;; esac
	last=$arg
done
mkdir -p "${out%/*}"
printf '#!/bin/sh\necho "%s (%s)"\n' "$version" "$GOOS/$GOARCH" > "$out"
chmod +x "$out"
`

// manualFolder is where a prefix has the manual.
const manualFolder = "share/doc/git-pull-work"

// A release is the dist folder that `make dist` wrote.
type release struct {
	dist, commit, version string
}

// TestPackages installs what `make dist` builds as docs/install.md says, away from the source.
func TestPackages(t *testing.T) {
	t.Parallel()
	rel := makeDist(t)
	for name, test := range map[string]func(*testing.T){
		"checksums":           rel.checksumsCoverEveryPackage,
		"every archive":       rel.eachArchiveHasItsProgram,
		"homebrew":            rel.caskNamesWhatTheArchivesHave,
		"scoop":               rel.scoopNamesWhatTheArchivesHave,
		"archive":             rel.archiveWorks,
		"deb":                 rel.debWorks,
		"npm":                 rel.npmWorksWithoutNode,
		"npm registry":        rel.npmPicksOnePlatform,
		"npm other platforms": rel.launcherPicksByMachine,
		"npm missing":         rel.launcherNamesAMissingPackage,
		"npm streams":         rel.launcherPassesEverythingOn,
		"npm signals":         rel.launcherPassesSignalsOn,
		"npm hooks":           rel.hooksOutliveAnNPMUpgrade,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func makeDist(t *testing.T) release {
	t.Helper()
	testkit.NeedProgram(t, "goreleaser")
	testkit.NeedProgram(t, "npm")
	source := testkit.CloneOfSource(t)
	source.Git("remote", "remove", "origin")
	tool := filepath.Join(t.TempDir(), "go")
	writeProgram(t, tool, quickGo)
	source.Make("dist", "GO="+tool, "GOPROXY=off", "DOWNLOAD_URL=").Want(t, 0)
	return release{
		dist:    source.Path("dist"),
		commit:  source.Git("rev-parse", "--short=12", "HEAD"),
		version: packageVersion(t, source),
	}
}

func writeProgram(t *testing.T, path, script string) {
	t.Helper()
	// By a shell, because a file that this process has open cannot be run while another test forks.
	testkit.NewDir(t).Exec("sh", "-c", `mkdir -p "${1%/*}" && printf %s "$2" > "$1" && chmod +x "$1"`, "sh", path, script).Want(t, 0)
}

// file is the path of an archive, a deb or an rpm.
func (rel release) file(ending string) string {
	return filepath.Join(rel.dist, "git-pull-work_"+rel.version+"_"+ending)
}

// newUser has an empty folder, and finds the program in bin and not among the tests' own.
func newUser(t *testing.T, bin string) *testkit.Repo {
	t.Helper()
	return testkit.NewDir(t).With("PATH="+bin+":"+os.Getenv("PATH"), "TERM=dumb")
}

// runInstallBlock runs, in dist, the block of docs/install.md that has this command.
func (rel release) runInstallBlock(t *testing.T, user *testkit.Repo, command string) {
	t.Helper()
	forThisMachine := strings.NewReplacer("linux_amd64", "linux_"+runtime.GOARCH, "linux-x64", thisPlatform)
	for _, block := range readPage(t, filepath.Join(testkit.Root(t), "docs", "install.md")).code {
		if block.language == "sh" && strings.Contains(block.text, command) {
			shell(user.In(rel.dist), forThisMachine.Replace(block.text)).Want(t, 0)
			return
		}
	}
	t.Fatalf("docs/install.md has no block with %q", command)
}

// wantInstalled checks the version, the manual below top, and the tutorial.
func (rel release) wantInstalled(t *testing.T, user *testkit.Repo, top string) {
	t.Helper()
	if res := user.OK("--version"); !strings.Contains(res.Stdout, rel.commit) {
		t.Errorf("no commit %s in %s", rel.commit, res)
	}
	manual := filepath.Join(top, manualFolder)
	// Git compares the run bits too.
	user.Exec("git", "diff", "--no-index", "--stat", "--summary", filepath.Join(rel.dist, "..", "docs"), filepath.Join(manual, "docs")).Want(t, 0)
	followTutorial(t, user, manual)
}

func wantManPage(t *testing.T, user *testkit.Repo) {
	t.Helper()
	testkit.NeedProgram(t, "man")
	if res := user.OK("--help"); !strings.Contains(res.Stdout, "GIT-PULL-WORK(1)") {
		t.Errorf("no man page: %s", res)
	}
}

func (rel release) archiveWorks(t *testing.T) {
	home := t.TempDir()
	prefix := filepath.Join(home, ".local")
	user := newUser(t, filepath.Join(prefix, "bin"))
	rel.runInstallBlock(t, user.With("HOME="+home), "tar -xzf")
	rel.wantInstalled(t, user, prefix)
	wantManPage(t, user)
}

func (rel release) debWorks(t *testing.T) {
	testkit.NeedProgram(t, "dpkg-deb")
	root := t.TempDir()
	prefix := filepath.Join(root, "usr")
	user := newUser(t, filepath.Join(prefix, "bin"))
	user.Exec("dpkg-deb", "--extract", rel.file("linux_"+runtime.GOARCH+".deb"), root).Want(t, 0)
	rel.wantInstalled(t, user, prefix)
	wantManPage(t, user)
	user.In(filepath.Join(prefix, "share")).Exec("ls", "bash-completion/completions/git-pull-work", "zsh/vendor-completions/_git-pull-work",
		"fish/vendor_completions.d/git-pull-work.fish", "fish/vendor_conf.d/git-pull-work.fish").Want(t, 0)
}

func (rel release) checksumsCoverEveryPackage(t *testing.T) {
	want := []string{rel.npmPackage("")}
	for _, arch := range []string{"amd64", "arm64"} {
		for _, ending := range []string{"linux_%s.tar.gz", "darwin_%s.tar.gz", "windows_%s.zip", "linux_%s.deb", "linux_%s.rpm"} {
			want = append(want, rel.file(fmt.Sprintf(ending, arch)))
		}
	}
	for platform := range npmPlatforms {
		want = append(want, rel.npmPackage(platform))
	}
	checked := testkit.NewDir(t).In(rel.dist).Exec("sha256sum", "--check", "SHA256SUMS").Want(t, 0).Stdout
	for _, path := range want {
		if !strings.Contains(checked, filepath.Base(path)+": OK\n") {
			t.Errorf("SHA256SUMS lacks %s", filepath.Base(path))
		}
	}
}

// unpack puts an archive's files in a new folder.
func unpack(t *testing.T, archive string) *testkit.Repo {
	t.Helper()
	r := testkit.NewDir(t)
	if filepath.Ext(archive) == ".zip" {
		r.Exec(testkit.NeedProgram(t, "unzip"), "-q", archive).Want(t, 0)
	} else {
		r.Exec("tar", "-xzf", archive).Want(t, 0)
	}
	return r
}

// wantBuild runs a program, which must be the one of this commit for a platform.
func (rel release) wantBuild(t *testing.T, r *testkit.Repo, program, platform string) {
	t.Helper()
	res := r.Exec(program, "--version").Want(t, 0)
	if !strings.Contains(res.Stdout, rel.commit) || !strings.Contains(res.Stdout, platform) {
		t.Errorf("want the build of %s for %s: %s", rel.commit, platform, res)
	}
}

func (rel release) eachArchiveHasItsProgram(t *testing.T) {
	for _, platform := range npmPlatforms {
		name := strings.Replace(platform.goName, "/", "_", 1) + ".tar.gz"
		program := "bin/git-pull-work"
		if strings.HasPrefix(name, "windows") {
			name = strings.Replace(name, ".tar.gz", ".zip", 1)
			program += ".exe"
		}
		r := unpack(t, rel.file(name)).In("git-pull-work_" + rel.version)
		rel.wantBuild(t, r, r.Path(program), platform.goName)
		r.Exec("test", "-x", manualFolder+"/docs/example/site/agent.sh").Want(t, 0)
	}
}

// wantDownload checks that an address leads to an archive with this checksum, which has these files.
func wantDownload(t *testing.T, address, sum string, files []string) {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		t.Fatalf("%q is no local address: %v", address, err)
	}
	r := unpack(t, parsed.Path)
	if res := r.Exec("sha256sum", parsed.Path); !strings.HasPrefix(res.Stdout, sum+" ") {
		t.Errorf("want the checksum %s: %s", sum, res)
	}
	r.Exec("ls", files...).Want(t, 0)
}

func (rel release) caskNamesWhatTheArchivesHave(t *testing.T) {
	cask := testkit.NewDir(t).In(rel.dist).Read("homebrew/Casks/git-pull-work.rb")
	cask = strings.ReplaceAll(cask, "#{version}", rel.version)
	var files []string
	for _, stanza := range regexp.MustCompile(`(?m)^ *(?:binary|manpage|\w+_completion) "(.*)"`).FindAllStringSubmatch(cask, -1) {
		files = append(files, stanza[1])
	}
	for _, want := range []string{"bin/git-pull-work", "share/man/man1/git-pull-work.1", "share/man/man1/git-pull-work-run.1"} {
		if !slices.Contains(files, "git-pull-work_"+rel.version+"/"+want) {
			t.Errorf("the cask does not install %s:\n%s", want, cask)
		}
	}
	downloads := regexp.MustCompile(`url "(.*)"\s+sha256 "(.*)"`).FindAllStringSubmatch(cask, -1)
	if len(downloads) != 4 {
		t.Errorf("want downloads for macOS and Linux on two processors:\n%s", cask)
	}
	for _, download := range downloads {
		wantDownload(t, download[1], download[2], files)
	}
}

func (rel release) scoopNamesWhatTheArchivesHave(t *testing.T) {
	var manifest struct {
		Architecture map[string]struct {
			URL, Hash string
			Bin       []string
		}
	}
	text := testkit.NewDir(t).In(rel.dist).Read("scoop/git-pull-work.json")
	if err := json.Unmarshal([]byte(text), &manifest); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"64bit", "arm64"} {
		download := manifest.Architecture[name]
		if len(download.Bin) != 1 {
			t.Fatalf("want one program for %s:\n%s", name, text)
		}
		wantDownload(t, download.URL, download.Hash, download.Bin)
	}
}

func packageVersion(t *testing.T, r *testkit.Repo) string {
	t.Helper()
	return strings.TrimSpace(r.Exec("sh", filepath.Join(testkit.Root(t), "packaging", "version.sh")).Want(t, 0).Stdout)
}

func TestEachPackageVersionIsAnUpgrade(t *testing.T) {
	t.Parallel()
	testkit.NeedProgram(t, "dpkg")
	r := testkit.NewRepo(t)
	last := "0~"
	for _, step := range []struct{ command, at, want string }{
		{"touch a; git add a; git commit -qm A", "2026-10-19T09:00:00Z", "0.0.0-20261019090000.gCOMMIT"},
		{"git commit -q --allow-empty -m B; git tag nightly", "2026-10-19T12:00:00+02:00", "0.0.0-20261019100000.gCOMMIT"},
		{"git tag v0.9.0", testkit.Now, "0.9.0"},
		{"git commit -q --allow-empty -m C; git tag -m Release v0.10.0", "2026-10-20T09:00:00Z", "0.10.0"},
		{"echo changed > a", testkit.Now, "0.10.1-20261020090000.gCOMMIT.dirty"},
		{"git commit -qam D", "2026-10-21T09:00:00Z", "0.10.1-20261021090000.gCOMMIT"},
	} {
		r.At(step.at).Exec("sh", "-ec", step.command).Want(t, 0)
		got := packageVersion(t, r)
		if want := strings.Replace(step.want, "COMMIT", r.Git("rev-parse", "--short=12", "HEAD"), 1); got != want {
			t.Errorf("after %q the version is %s, want %s", step.command, got, want)
		}
		debian := strings.Replace(got, "-", "~", 1) // as the deb writes a pre-release
		r.Exec("dpkg", "--compare-versions", last, "lt", debian).Want(t, 0)
		last = debian
	}
}

func TestMakeDistSaysWhatItLacks(t *testing.T) {
	t.Parallel()
	script := filepath.Join(testkit.Root(t), "packaging", "dist.sh")
	res := testkit.NewDir(t).With("PATH="+t.TempDir()).Exec("sh", script).Want(t, 1)
	if !strings.Contains(res.Stderr, "needs goreleaser, which is not on PATH") {
		t.Errorf("the error does not name goreleaser: %s", res)
	}
}
