//go:build linux

package matrix

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"pullwork/cmd/internal/testkit"
)

// A step is one of the workflow's. Those with no Run are GitHub's own actions.
type step struct {
	Name, Uses, Run, If string
	With, Env           map[string]string
}

func workflowFile(t *testing.T) string {
	t.Helper()
	return filepath.Join(testkit.Root(t), "docs", "example", "fleet.yml")
}

func readSteps(t *testing.T) []step {
	t.Helper()
	text, err := os.ReadFile(workflowFile(t))
	testkit.Must(t, err)
	var workflow struct {
		Jobs struct{ Machine struct{ Steps []step } }
	}
	testkit.Must(t, yaml.Unmarshal(text, &workflow))
	return workflow.Jobs.Machine.Steps
}

// apiKey is the agent's secret. It is made here so that no scanner takes this file for a leak.
var apiKey = fmt.Sprintf("%x", sha256.Sum256([]byte("the agent's key")))

// A scene is a project on a host, and its owner's laptop.
type scene struct {
	t      *testing.T
	dir    *testkit.Repo
	laptop *testkit.Repo
	// settings are the repository's variables and secrets, by their names in a workflow.
	settings map[string]string
}

// newScene makes a project whose check fails if the file "broken" exists, and notes each tree that passes.
func newScene(t *testing.T) *scene {
	t.Helper()
	testkit.NeedProgram(t, "curl")
	dir := testkit.NewDir(t).With("KIWI_NOW=", "GIT_AUTHOR_DATE=", "GIT_COMMITTER_DATE=")
	dir = dir.With("SCENE=" + dir.Dir)
	dir.Write("marks/.keep", "")
	dir.Git("init", "-q", "--bare", "host.git")
	dir.Git("clone", "-q", "host.git", "laptop")
	laptop := dir.In("laptop")
	laptop.Write("check.sh", "test ! -e broken && git rev-parse 'HEAD^{tree}' >>\"$SCENE/passed\"\n")
	laptop.OK("init", "--claims-remote", "origin")
	laptop.Write(".kiwi/config.yaml", laptop.Read(".kiwi/config.yaml")+"check: sh check.sh\n")

	program, err := os.ReadFile(testkit.Binary(t))
	testkit.Must(t, err)
	downloads := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(testkit.Binary(t)))))
	t.Cleanup(downloads.Close)
	return &scene{t: t, dir: dir, laptop: laptop, settings: map[string]string{
		"vars.PULL_WORK_URL":        downloads.URL + "/git-pull-work",
		"vars.PULL_WORK_SHA256":     fmt.Sprintf("%x", sha256.Sum256(program)),
		"secrets.ANTHROPIC_API_KEY": apiKey,
	}}
}

// agent has the item's agent run a shell script, with the functions of testdata/claude.
func (s *scene) agent(id, script string) { s.dir.Write("agents/"+id, script) }

// pushPlan commits and pushes what the laptop has.
func (s *scene) pushPlan() {
	s.laptop.Commit("Plan")
	s.laptop.Git("push", "-q", "-u", "origin", "main")
}

func (s *scene) mark(name string) { s.dir.Write("marks/"+name, "") }

// await waits until an agent has made a mark.
func (s *scene) await(name string) {
	s.t.Helper()
	s.eventually("the mark "+name, func() bool {
		_, err := os.Stat(s.dir.Path("marks/" + name))
		return err == nil
	})
}

func (s *scene) eventually(what string, holds func() bool) {
	s.t.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for !holds() {
		if time.Now().After(deadline) {
			s.t.Fatalf("%s never came", what)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// onHost returns a file of the host's main branch.
func (s *scene) onHost(file string) string {
	s.t.Helper()
	return s.dir.In("host.git").Git("show", "main:"+file)
}

// A runner is one job of the matrix. It has no git identity, and git pull-work only once a step has installed it.
type runner struct {
	scene *scene
	home  string
	clone *testkit.Repo
	// work is the step that runs the fleet, and later are those after it.
	work  *exec.Cmd
	later []step
}

// start makes a runner, and returns once its fleet has been started.
func (s *scene) start(name string) *runner {
	s.t.Helper()
	r := &runner{scene: s, home: s.dir.Path(name)}
	for _, file := range []string{"clone/.keep", "temp/path", "temp/summary"} {
		s.dir.Write(name+"/"+file, "")
	}
	r.clone = s.dir.In(name+"/clone").With("HOME="+r.home, "RUNNER_TEMP="+r.home+"/temp",
		"GITHUB_PATH="+r.home+"/temp/path", "GITHUB_STEP_SUMMARY="+r.home+"/temp/summary")
	testkit.Must(s.t, os.Remove(r.clone.Path(".keep")))
	steps := readSteps(s.t)
	for at, step := range steps {
		switch {
		case strings.HasPrefix(step.Uses, "actions/checkout@"):
			r.checkOut(step.With["fetch-depth"])
		case step.Name == "Work":
			r.work = r.command(step)
			testkit.Must(s.t, r.work.Start())
			r.later = steps[at+1:]
			return r
		default:
			r.run(step)
		}
	}
	s.t.Fatal("the workflow has no step named Work")
	return nil
}

// checkOut runs the git commands that actions/checkout does for a branch. That action keeps its token in a file which
// only the clone and its worktrees include. Here that file is the only way to find the host.
func (r *runner) checkOut(depth string) {
	const address = "host:project"
	credentials := r.home + "/temp/git-credentials.config"
	gitDir := r.clone.Path(".git")
	r.clone.Git("init", "-q", "-b", "master")
	r.clone.Git("remote", "add", "origin", address)
	r.clone.Git("config", "gc.auto", "0")
	r.clone.Git("config", "--file", credentials, "url."+r.scene.dir.Path("host.git")+".insteadOf", address)
	r.clone.Git("config", "includeIf.gitdir:"+gitDir+".path", credentials)
	r.clone.Git("config", "includeIf.gitdir:"+gitDir+"/worktrees/*.path", credentials)
	if depth == "0" {
		r.clone.Git("fetch", "-q", "--prune", "origin", "+refs/heads/*:refs/remotes/origin/*")
	} else {
		r.clone.Git("fetch", "-q", "--depth=1", "origin", "+refs/heads/main:refs/remotes/origin/main")
	}
	r.clone.Git("checkout", "-q", "--force", "-B", "main", "refs/remotes/origin/main")
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// command prepares a step as GitHub runs it with `shell: bash`. Its output goes to the job's log.
func (r *runner) command(s step) *exec.Cmd {
	t := r.scene.t
	stubs, err := filepath.Abs("testdata")
	testkit.Must(t, err)
	path := strings.Fields(r.read("temp/path"))
	path = append(path, stubs, filepath.Dir(testkit.NeedProgram(t, "git")), "/usr/bin", "/bin")
	env := []string{"PATH=" + strings.Join(path, ":"), "GIT_SSH_COMMAND=false"}
	for name, value := range s.Env {
		value = expression.ReplaceAllStringFunc(value, func(found string) string {
			return r.scene.settings[expression.FindStringSubmatch(found)[1]]
		})
		env = append(env, name+"="+value)
	}
	log, err := os.OpenFile(r.home+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	testkit.Must(t, err)
	t.Cleanup(func() { log.Close() })
	cmd := r.clone.With(env...).Command("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", s.Run)
	cmd.Stdout = log
	cmd.Stderr = log
	return cmd
}

func (r *runner) run(s step) {
	r.scene.t.Helper()
	if err := r.command(s).Run(); err != nil {
		r.scene.t.Fatalf("the step %q failed: %v\n%s", s.Name, err, r.read("log"))
	}
}

func (r *runner) read(file string) string {
	text, err := os.ReadFile(filepath.Join(r.home, file))
	testkit.Must(r.scene.t, err)
	return string(text)
}

// end waits for the fleet, runs the later steps, and throws the machine away. It returns the job's summary.
func (r *runner) end(wantCodes ...int) (summary string) {
	t := r.scene.t
	t.Helper()
	r.awaitWork(wantCodes...)
	for _, step := range r.later {
		if step.If != "always()" {
			t.Errorf("the step %q would not run after a failure or a cancellation", step.Name)
		}
		if step.Run != "" {
			r.run(step)
		}
	}
	summary = r.read("temp/summary")
	r.discard()
	return summary
}

func (r *runner) awaitWork(wantCodes ...int) {
	t := r.scene.t
	t.Helper()
	_ = r.work.Wait() // its exit code says how it went
	for _, want := range wantCodes {
		if r.work.ProcessState.ExitCode() == want {
			return
		}
	}
	t.Fatalf("the fleet ended with %v, want one of %v\n%s", r.work.ProcessState, wantCodes, r.read("log"))
}

func (r *runner) discard() {
	r.scene.t.Logf("the log of %s:\n%s", filepath.Base(r.home), r.read("log"))
	testkit.Must(r.scene.t, os.RemoveAll(r.home))
}
