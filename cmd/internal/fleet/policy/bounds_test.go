package policy

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"pullwork/selection"
)

// A spender is how a simulated client keeps to its allowance.
type spender int

const (
	// keepsItsCap stops within one request of its allowance, and tells its cost only then.
	keepsItsCap spender = iota
	// tellsAsItGoes has no cap, and reports after each request.
	tellsAsItGoes
	// tellsAtTheEnd has neither.
	tellsAtTheEnd
	spenders
)

const request = 0.25

// A paidNight has items that each take some requests, which last a minute. Their agents may file more without end.
type paidNight struct {
	*Fleet
	chance   *rand.Rand
	client   spender
	reviewed bool
	now      time.Time

	ready, toReview []*paidItem
	// busy is what runs, by its job or the key of its review.
	busy             map[string]*paidSession
	spent, dearest   float64
	landed, followed int
}

type paidItem struct {
	id                string
	requests, reviews int
	filed, files      bool
	begun, approved   bool
}

type paidSession struct {
	item            *paidItem
	job             int
	allowance, used float64
	cut             bool
}

func newPaidNight(seed uint64) *paidNight {
	chance := rand.New(rand.NewPCG(seed, 1))
	rules := Rules{Jobs: 1 + chance.IntN(12), Loop: true, Lands: true, HasClient: true, FollowUps: chance.IntN(6), Budget: Spend{Cost: 1 + 200*chance.Float64()}}
	if chance.IntN(4) == 0 {
		rules.Until = evening.Add(time.Duration(1+chance.IntN(200)) * time.Minute)
	}
	n := &paidNight{
		Fleet: New(rules, evening), chance: chance, now: evening, busy: map[string]*paidSession{},
		client: spender(chance.IntN(int(spenders))), reviewed: chance.IntN(2) == 0,
	}
	for at := range chance.IntN(40) {
		n.add(&paidItem{id: "t" + strconv.Itoa(at), files: chance.IntN(8) == 0})
	}
	return n
}

func (n *paidNight) add(item *paidItem) {
	item.requests = 1 + n.chance.IntN(30)
	if n.client != tellsAtTheEnd && n.chance.IntN(20) == 0 {
		item.requests = 1 << 30 // it never gets there
	}
	n.ready = append(n.ready, item)
}

func (n *paidNight) start(step Start) error {
	late := !n.rules.Until.IsZero() && !n.now.Before(n.rules.Until)
	if n.budget.spent() || late {
		return fmt.Errorf("a pass at %s, with %.2f spent", n.now, n.spent)
	}
	at := slices.IndexFunc(n.ready, func(item *paidItem) bool {
		return step.Terms.Allow(item.id, nil, "") && (!item.filed || step.Terms.AllowFollowUp(item.id))
	})
	if at < 0 {
		n.Tell(n.now, FoundNothing{Exhausted: true})
		return nil
	}
	item := n.ready[at]
	n.ready = slices.Delete(n.ready, at, at+1)
	if item.filed && !item.begun {
		n.followed++
	}
	item.begun = true
	n.busy[strconv.Itoa(step.Job)] = &paidSession{item: item, job: step.Job, allowance: step.Allowance.Cost}
	n.Tell(n.now, Took{Job: step.Job, ID: item.id, FollowUp: item.filed})
	return nil
}

func (n *paidNight) land() {
	n.toReview = slices.DeleteFunc(n.toReview, func(item *paidItem) bool {
		if n.reviewed && !item.approved {
			n.Tell(n.now, ReviewWanted{Key: item.id, ID: item.id})
			return false
		}
		n.landed++
		if item.files {
			n.add(&paidItem{id: item.id + "+", filed: true, files: true})
		}
		return true
	})
	n.Tell(n.now, LandingEnded{})
}

// minute has everything that runs make one request.
func (n *paidNight) minute() {
	n.now = n.now.Add(time.Minute)
	var names []string
	for name := range n.busy {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, name := range names {
		s := n.busy[name]
		s.used += request
		n.spent += request
		n.dearest = max(n.dearest, s.used)
		if s.job < 0 {
			delete(n.busy, name)
			s.item.approved = true
			n.Tell(n.now, ReviewEnded{Key: name, ID: name, Bill: Bill{Spend: Spend{Cost: s.used}}})
			continue
		}
		n.advance(name, s)
	}
}

func (n *paidNight) advance(name string, s *paidSession) {
	s.item.requests--
	if n.client == tellsAsItGoes {
		s.cut = has[CutShort](n.Tell(n.now, Used{Job: s.job, SoFar: Spend{Cost: s.used}}))
	}
	end := AttemptEnded{Job: s.job, Bill: Bill{Spend: Spend{Cost: s.used}}}
	switch {
	case s.item.requests == 0:
		end.Outcome = Finished
		n.toReview = append(n.toReview, s.item)
	case s.cut || n.client == keepsItsCap && s.used >= s.allowance:
		end.Outcome = Capped
		end.Bill.Capped = true
		n.ready = append(n.ready, s.item)
	default:
		return
	}
	delete(n.busy, name)
	n.Tell(n.now, end)
}

func (n *paidNight) run() error {
	for range 100_000 {
		switch step := n.Next(n.now).(type) {
		case Start:
			if err := n.start(step); err != nil {
				return err
			}
		case Land:
			n.land()
		case Review:
			if n.budget.spent() {
				return fmt.Errorf("a review starts with %.2f spent", n.spent)
			}
			at := slices.IndexFunc(n.toReview, func(item *paidItem) bool { return item.id == step.Key })
			n.toReview[at].reviews++
			n.busy[step.Key] = &paidSession{item: n.toReview[at], job: -1}
		case Wait:
			n.minute()
			n.Tell(n.now, TimePassed{})
		case End:
			return n.audit()
		}
	}
	return fmt.Errorf("it has not ended, with %.2f spent", n.spent)
}

// audit holds the morning to what docs/bounds.md promises.
func (n *paidNight) audit() error {
	jobs := float64(n.rules.Jobs)
	overshoot := jobs * request
	if n.client == tellsAtTheEnd {
		overshoot = jobs * n.dearest
	}
	if n.reviewed {
		overshoot += max(jobs, leastReviews) * request
	}
	planned := slices.ContainsFunc(n.ready, func(item *paidItem) bool { return !item.filed })
	switch {
	case n.spent > n.rules.Budget.Cost+overshoot:
		return fmt.Errorf("it spent %.2f", n.spent)
	case n.followed > n.rules.FollowUps:
		return fmt.Errorf("it started %d follow-ups", n.followed)
	case len(n.Failed()) > 0:
		return fmt.Errorf("%s failed for want of money", n.Failed())
	case planned && n.Halted() == "":
		return fmt.Errorf("it left %d items, and gives no reason", len(n.ready))
	case n.Halted() == AtBudget && n.spent < n.rules.Budget.Cost:
		return fmt.Errorf("it stopped with only %.2f spent", n.spent)
	case len(n.toReview) > 0 && (!n.reviewed || !n.budget.spent()):
		return fmt.Errorf("%s is finished, and has not landed", n.toReview[0].id)
	}
	return nil
}

func TestNoNightSpendsMuchMoreThanItsBudget(t *testing.T) {
	const nights = 3000
	halts := map[Halt]int{}
	for seed := range uint64(nights) {
		n := newPaidNight(seed)
		if err := n.run(); err != nil {
			t.Fatalf("seed %d, client %d, reviewed %t, %+v: %v", seed, n.client, n.reviewed, n.rules, err)
		}
		halts[n.Halted()]++
	}
	if min(halts[""], halts[AtBudget], halts[AtDeadline]) < nights/20 {
		t.Errorf("the nights are too much alike to prove anything: %v", halts)
	}
}

func paying(t *testing.T, jobs int, limit Spend) *scripted {
	rules := landing()
	rules.Jobs = jobs
	rules.Budget = limit
	return &scripted{Fleet: New(rules, evening), t: t, now: evening}
}

// take starts an item on the next free job, and returns its allowance.
func (s *scripted) take(id string) Spend {
	start := s.nextStart()
	s.Tell(s.now, Took{Job: start.Job, ID: id})
	return start.Allowance
}

func TestOneJobGetsAllThatIsLeft(t *testing.T) {
	s := paying(t, 1, Spend{Cost: 10, Tokens: 1000})
	first := s.take("a")
	s.Tell(s.now, AttemptEnded{Outcome: Finished, Bill: Bill{Spend: Spend{Cost: 4, Tokens: 300}}})
	if got, want := []Spend{first, s.take("b")}, []Spend{{10, 1000}, {6, 700}}; !slices.Equal(got, want) {
		t.Errorf("the allowances are %v, want %v", got, want)
	}
}

func TestACappedItemGoesOnWithTwiceAsMuchOnceThatIsFree(t *testing.T) {
	s := paying(t, 4, Spend{Cost: 20})
	for _, id := range []string{"a", "b", "c", "d"} {
		if got := s.take(id); got.Cost != 5 {
			t.Fatalf("%s gets %v", id, got)
		}
	}
	s.Tell(s.now, AttemptEnded{Job: 0, Outcome: Capped, Bill: Bill{Spend: Spend{Cost: 5}, Capped: true}})
	if _, starts := s.Next(s.now).(Start); starts {
		t.Fatal("it starts again while the others hold all that is left")
	}
	for job := 1; job < 4; job++ {
		s.Tell(s.now, AttemptEnded{Job: job, Outcome: Finished, Bill: Bill{Spend: Spend{Cost: 1}}})
	}
	if start := s.nextStart(); start.Allowance.Cost != 10 || !start.Terms.Retake("a") {
		t.Errorf("then: %+v", start)
	}
}

func TestAReviewIsPaidForBeforeMoreWorkAndIsHeldToItsAllowance(t *testing.T) {
	s := paying(t, 1, Spend{Cost: 10})
	finish := func(id string) Review {
		s.Tell(s.now, AttemptEnded{Outcome: Finished, Bill: Bill{Spend: Spend{Cost: 2}}})
		s.Next(s.now)
		s.Tell(s.now, ReviewWanted{Key: id, ID: id})
		s.Tell(s.now, LandingEnded{})
		return s.Next(s.now).(Review)
	}
	s.take("a")
	finish("a")
	s.Tell(s.now, ReviewEnded{Key: "a", ID: "a", Bill: Bill{Spend: Spend{Cost: 1}}})
	s.take("b")
	review := finish("b")
	if next := s.take("c"); review.Allowance.Cost != 5 || next.Cost != 4 {
		t.Errorf("of $5, the review gets %v and the next attempt %v", review.Allowance, next)
	}
	s.Tell(s.now, Used{SoFar: Spend{Cost: 4}})
	for _, used := range []float64{2, 6} {
		if cut := has[CutReviewShort](s.Tell(s.now, ReviewUsed{Key: "b", SoFar: Spend{Cost: used}})); cut != (used > 5) {
			t.Errorf("at $%v the review is cut short: %t", used, cut)
		}
	}
}

func TestWhatGivesNoFiguresStillCounts(t *testing.T) {
	for name, bill := range map[string]Bill{"capped": {Capped: true}, "cut off": {Incomplete: true}, "silent": {Unreported: true}} {
		s := paying(t, 1, Spend{Tokens: 100})
		s.take("a")
		s.Tell(s.now, AttemptEnded{Outcome: Finished, Bill: Bill{Spend: Spend{Tokens: 60}}})
		s.take("b")
		s.Tell(s.now, AttemptEnded{Failure: "killed", Bill: bill})
		if step := s.Next(s.now); step != (WindDown{Why: AtBudget}) {
			t.Errorf("%s: then %#v", name, step)
		}
	}
}

func TestAHaltEndsAPauseAndFailsNoItem(t *testing.T) {
	for want, halt := range map[Halt]func(*scripted){
		AsAsked:    func(s *scripted) { s.Tell(s.now, AskedToStop{}) },
		AtDeadline: func(s *scripted) { s.now = s.rules.Until },
	} {
		rules := landing()
		rules.Until = evening.Add(time.Hour)
		s := script(t, rules)
		s.try("a", crash)
		s.try("b", AttemptEnded{Failure: "limit", Limit: true, Unchanged: true, ResetsAt: evening.Add(5 * time.Hour), ResetIsExact: true})
		s.Next(s.now)
		s.Tell(s.now, LandingEnded{})
		if step := s.Next(s.now); step != (Wait{Until: rules.Until}) {
			t.Errorf("%s: while paused: %#v", want, step)
		}
		halt(s)
		steps := []Step{s.Next(s.now), s.Next(s.now)}
		if !reflect.DeepEqual(steps, []Step{WindDown{Why: want}, End{}}) || len(s.Failed()) > 0 {
			t.Errorf("%s: %#v; failed: %v", want, steps, s.Failed())
		}
	}
}

func TestALimitIsWaitedOutUntilItsReset(t *testing.T) {
	reset := evening.Add(3 * time.Hour)
	for exact, wantStarts := range map[bool]int{true: 1, false: tripAfter} {
		s := script(t, landing())
		end := keptOut
		end.ResetsAt = reset
		end.ResetIsExact = exact
		repeatUntil[Pause](t, func() []Decision { return s.try("a", end) })
		s.nextStart()
		if s.Starts("a") != wantStarts || !s.now.Equal(reset) {
			t.Errorf("exact %t: %d starts, and the next at %s", exact, s.Starts("a"), s.now)
		}
	}

	s := script(t, landing())
	end := keptOut
	end.ResetsAt = evening.Add(72 * time.Hour)
	end.ResetIsExact = true
	decisions := s.try("a", end)
	if abort, _ := first[Abort](decisions); abort.Cause != LimitTooLong || has[MarkFailed](decisions) {
		t.Errorf("at a limit of three days: %+v", decisions)
	}
}

func TestOnlyACommandThatHasWorkedIsTakenToBeAtALimit(t *testing.T) {
	for _, test := range []struct {
		hasWorked, hasClient bool
		items                []string
		least, most          time.Duration
	}{
		{true, false, []string{"a", "b", "c"}, 5 * time.Hour, 8 * time.Hour},
		{false, false, []string{"a", "b", "c"}, 0, time.Hour},
		{true, true, []string{"a", "b", "c"}, 0, time.Hour},
		{true, false, []string{"a"}, 0, 2 * time.Minute},
	} {
		rules := landing()
		rules.HasClient = test.hasClient
		s := script(t, rules)
		if test.hasWorked {
			s.try("first", success)
		}
		for n := 0; ; n++ {
			decisions := s.try(test.items[n%len(test.items)], AttemptEnded{Failure: "rate limit", Unchanged: true})
			if has[Abort](decisions) || has[GiveUp](decisions) {
				break
			}
		}
		if took := s.now.Sub(evening); took < test.least || took > test.most {
			t.Errorf("%+v: it gave up after %s", test, took)
		}
	}
}

func TestWhichFailuresAskForABetterModel(t *testing.T) {
	for name, test := range map[string]struct {
		end  AttemptEnded
		want bool
	}{
		"a crash":        {crash, true},
		"nothing done":   {AttemptEnded{Failure: "exit 1", Unchanged: true}, true},
		"a usage limit":  {cutShort, false},
		"a dead git":     {AttemptEnded{Failure: "exit 1", LockLeft: true}, false},
		"a lost lease":   {AttemptEnded{Outcome: Lost, Failure: "gone"}, false},
		"a failed setup": {AttemptEnded{Outcome: SetupFailed, Failure: "exit 1"}, false},
		"a cap":          {AttemptEnded{Outcome: Capped}, false},
	} {
		if got := has[StepUp](script(t, landing()).try("a", test.end)); got != test.want {
			t.Errorf("%s: steps up %t", name, got)
		}
	}
	for back, want := range map[selection.Feedback]bool{
		{Reason: selection.CheckFailed}: true, {Reason: selection.Refused}: true, {Reason: selection.Rejected, ByReviewer: true}: true,
		{Reason: selection.Conflicted}: false, {Reason: selection.Answered}: false, {Reason: selection.Rejected}: false,
		{Reason: selection.Refused, Blameless: true}: false,
	} {
		if got := FailureIn(back) != ""; got != want {
			t.Errorf("%+v: steps up %t", back, got)
		}
	}
}

func TestTheLadder(t *testing.T) {
	ladder := Ladder{"low", "mid", "top"}
	for _, test := range []struct {
		page, last string
		failed     bool
		want       string
	}{
		{"", "", false, "low"}, {"", "", true, "low"}, {"", "low", true, "mid"}, {"", "mid", false, "mid"}, {"", "top", true, "top"},
		{"mid", "", false, "mid"}, {"mid", "mid", true, "top"}, {"low", "mid", false, "mid"}, {"top", "low", false, "top"},
		{"other", "other", true, "other"}, {"", "retired", true, "low"},
	} {
		if got := ladder.Choose(test.page, test.last, test.failed); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestAFinishedAgentIsNotWaitedForLong(t *testing.T) {
	command := landing()
	client := landing()
	client.HasClient = true
	for name, test := range map[string]struct {
		rules        Rules
		since, quiet time.Duration
		want         bool
	}{
		"quiet":                      {command, 15 * time.Second, time.Hour, true},
		"quiet, but only just done":  {command, time.Second, time.Hour, false},
		"still printing":             {command, 30 * time.Second, 0, false},
		"printing for ever":          {command, time.Minute, 0, true},
		"writing its last message":   {client, 30 * time.Second, 30 * time.Second, false},
		"in a run that lands nobody": {Rules{Loop: true}, time.Hour, time.Hour, false},
	} {
		if got := test.rules.Lingers(test.since, test.quiet); got != test.want {
			t.Errorf("%s: lingers %t", name, got)
		}
	}
}
