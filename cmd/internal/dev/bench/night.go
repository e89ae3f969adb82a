package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func init() {
	register("nights", benchNights)
	register("red", benchRed)
}

const nightJobs = 8

var planShapes = []planShape{
	{name: "deep18", items: 18, levels: 10, goal: 1.25},
	{name: "deep11", items: 11, levels: 7, goal: 1.25},
	{name: "deep23", items: 23, levels: 8, goal: 1.25},
	{name: "wide93", items: 93, levels: 4, checks: 4, goal: 2},
}

// A gateLoad is what the gate has to do in a night, beside inspection and the check.
type gateLoad struct {
	name     string
	reviewer bool
	// tests has each item add a test file, which calls for the run with the target's tests.
	tests bool
}

var gateLoads = []gateLoad{
	{name: "plain"},
	{name: "review", reviewer: true},
	{name: "tests", tests: true},
	{name: "both", reviewer: true, tests: true},
}

// The commands of a night leave the marks that [readSpans] reads. Only the agent's commit
// and the sleeps start a process, so nearly all of a night's CPU time is the tool's.
const (
	nightAgent = `set -e; mark="$MARKS/agent.$$"; echo "$KIWI_ITEM" >"$mark.began"
while read -r word a b; do if [ "$word" = Takes ]; then seconds=$a; result=$b; fi; done <"$KIWI_PAGE"
if [ -e "src/$KIWI_ITEM.txt" ]; then result=sound; fi
sleep "$seconds"
echo "$result" >"src/$KIWI_ITEM.txt"
if [ "$ADD_TESTS" = true ]; then echo "$KIWI_ITEM" >"tests/$KIWI_ITEM.txt"; fi
git-pull-work done >/dev/null; git add -A; git commit -q --allow-empty -m "Do $KIWI_ITEM"
echo "$result" >"$mark.ended"`

	nightCheck = `mark="$MARKS/check.$$"; set -- src/*; items=$(($# - 1)); set -- tests/*; echo "$items items, $(($# - 1)) tests" >"$mark.began"; ` +
		`sleep "$CHECK_SECONDS"; broken=; for file in src/*; do read -r result <"$file"; [ "$result" = sound ] || broken="$broken $file"; done; ` +
		`echo "${broken:+broken:}${broken:-passes}"; echo "${broken:+broken:}${broken:-passes}" >"$mark.ended"; [ -z "$broken" ]`

	nightReviewer = `mark="$MARKS/review.$$"; echo "$KIWI_ITEM" >"$mark.began"; sleep "$CHECK_SECONDS"; echo approves >"$mark.ended"`
)

// nightOptions are the flags that choose and shape the nights.
type nightOptions struct {
	plan, gate string
	seed       uint64
	mean       time.Duration
	flags      string
	timeline   bool
}

// checkTime is how long a check takes, and a review.
func (o nightOptions) checkTime() time.Duration { return o.mean / 2 }

func benchNights(l *lab) (rows []row, err error) {
	for _, shape := range planShapes {
		for _, load := range gateLoads {
			if cmp.Or(l.night.plan, shape.name) != shape.name || cmp.Or(l.night.gate, load.name) != load.name {
				continue
			}
			measured, err := l.measureNight(shape, load)
			if err != nil {
				return rows, fmt.Errorf("%s, %s: %w", shape.name, load.name, err)
			}
			rows = append(rows, measured...)
		}
	}
	if rows == nil {
		return nil, errors.New("no night has that -plan and -gate; -help lists them")
	}
	return rows, nil
}

func (l *lab) measureNight(shape planShape, load gateLoad) ([]row, error) {
	p := shape.generate(l.night.seed, l.night.mean)
	r, marks, err := l.startPlan(shape.name+"-"+load.name, p)
	if err != nil {
		return nil, err
	}
	args, err := r.nightArgs(shape, load)
	if err != nil {
		return nil, err
	}
	t, err := r.with(fmt.Sprint("ADD_TESTS=", load.tests)).record(marks, args...)
	if l.night.timeline {
		t.print(os.Stdout, p)
	}
	if err != nil {
		return nil, err
	}
	if err := r.verifyLanded(p, load); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%s, %s", shape.name, load.name)
	bound := p.agentsBound(nightJobs) + l.night.checkTime()
	log.Printf("  %s: %.1f s, %.2f times the bound, with %.1f s of CPU time", name, t.took.Seconds(), t.took.Seconds()/bound.Seconds(), t.cpu.Seconds())
	return []row{
		{
			name: "night " + name, value: t.took.Seconds(), unit: "s", goal: shape.goal,
			against: "the bound", baseline: bound.Seconds(),
		},
		{
			name: "its agents", value: float64(t.count("agent")), unit: "starts", goal: 1.1,
			against: "one for each item and failure", baseline: float64(len(p) + p.failures()),
		},
		{name: "its checks", value: float64(t.count("check")), unit: "runs", against: "one for each item", baseline: float64(len(p))},
	}, nil
}

// nightArgs leaves --checks out for a binary from before it had that flag.
func (r repo) nightArgs(shape planShape, load gateLoad) ([]string, error) {
	args := []string{"run", "--land", "--jobs", strconv.Itoa(nightJobs), "--check", nightCheck}
	if load.reviewer {
		args = append(args, "--review", nightReviewer)
	}
	help, err := r.output(r.tool("run", "--help")...)
	if err != nil {
		return nil, err
	}
	if shape.checks > 0 && strings.Contains(help, "--checks") {
		args = append(args, "--checks", strconv.Itoa(shape.checks))
	} else if shape.checks > 0 {
		log.Println("  this binary has no --checks, so it runs one check at a time")
	}
	return slices.Concat(args, strings.Fields(r.lab.night.flags), []string{"--", "sh", "-c", nightAgent}), nil
}

// startPlan makes a repository with the plan as its board, and a folder for its commands' marks.
func (l *lab) startPlan(name string, p plan) (r repo, marks string, err error) {
	marks = filepath.Join(l.dir, name+"-marks")
	r = l.in(filepath.Join(l.dir, name)).with("MARKS="+marks, fmt.Sprint("CHECK_SECONDS=", l.night.checkTime().Seconds()))
	if err := errors.Join(os.Mkdir(marks, 0o755), l.in(l.dir).do([]string{"git", "init", "-q", "-b", "main", r.dir})); err != nil {
		return r, marks, err
	}
	if err := r.commit(map[string]string{".kiwi/config.yaml": configText, "src/base.txt": "sound\n", "tests/base.txt": "base\n"}); err != nil {
		return r, marks, err
	}
	base, err := r.git("rev-parse", "HEAD")
	return r, marks, errors.Join(err, r.commit(p.pages(base)))
}

// verifyLanded has a fresh clone show every item's files and its finished page, and pass the check.
func (r repo) verifyLanded(p plan, load gateLoad) error {
	clone := r.lab.in(r.dir + "-clone").with("CHECK_SECONDS=0")
	if _, err := r.git("clone", "-q", ".", clone.dir); err != nil {
		return err
	}
	for i := range p {
		want := map[string]string{pagePath(i): "status: done", "src/" + pageID(i) + ".txt": "sound"}
		if load.tests {
			want["tests/"+pageID(i)+".txt"] = pageID(i)
		}
		for path, text := range want {
			data, err := os.ReadFile(filepath.Join(clone.dir, path))
			if err != nil || !strings.Contains(string(data), text) {
				return errors.Join(fmt.Errorf("%s has not landed: a fresh clone lacks %q in %s", pageID(i), text, path), err)
			}
		}
	}
	return clone.do([]string{"sh", "-c", nightCheck})
}

// benchRed lands 20 items of which each fails the check.
func benchRed(l *lab) ([]row, error) {
	const items, exitReturned = 20, 3
	r, _, err := l.startPlan("repo", slices.Repeat(plan{{fails: true}}, items))
	if err != nil {
		return nil, err
	}
	r = r.with("CHECK_SECONDS=0")
	if err := r.do(r.tool("run", "--jobs", "2", "--", "sh", "-c", nightAgent)); err != nil {
		return nil, err
	}
	out, err := r.command(r.tool("land", "--json", "--check", nightCheck)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != exitReturned {
		return nil, errors.Join(fmt.Errorf("land did not return the items:\n%.2000s", out), err)
	}
	var landing struct {
		ChecksRun int `json:"checks_run"`
	}
	if err := json.Unmarshal(out, &landing); err != nil {
		return nil, err
	}
	if returned := strings.Count(string(out), `"check_failed"`); returned < items {
		return nil, fmt.Errorf("%d of %d items failed the check:\n%.2000s", returned, items, out)
	}
	return []row{{
		name: "land, 20 items that all fail: checks", value: float64(landing.ChecksRun), unit: "runs", goal: 4,
		against: "one for each item", baseline: items,
	}}, nil
}
