// Package model is a language model that follows a script, so that tests can
// run coding agents' real clients with no account and no network. It speaks as
// much of Anthropic's, OpenAI's and Google's streaming APIs as the clients need.
package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// What each answer reports as its use. The cached tokens are among the input.
const (
	InputTokens  = 1000
	CachedTokens = 400
	OutputTokens = 50
)

// Farewell is what the model says when its script has ended.
const Farewell = "That is all."

// A Limit is a way in which a provider turns requests away for now.
type Limit int

// The limits.
const (
	UsageLimit Limit = iota + 1
	Overload
)

// ResetsIn is how long a usage limit is said to last, where the maker's API has a field for that.
const ResetsIn = 50 * time.Hour

// A Call is one use of a client's tool.
type Call struct {
	Tool string
	// Namespace is the group that the tool is in, in OpenAI's API.
	Namespace string
	// Input is a JSON object, or the text for one of OpenAI's free-form tools.
	Input string
}

// A Model makes each call of its script in turn, and then says [Farewell]. Its
// place in the script is the number of results in a request, so any number of
// conversations may use it. A reviewer, which it tells by the prompt, gets a [Review] instead.
type Model struct {
	mu      sync.Mutex
	script  []Call
	refusal string
	results []string
	request string
	path    string
	limit   Limit
	answers int64
	// cued takes the place of script in a conversation that has cue.
	cue  string
	cued []Call
	// says takes the place of the farewell, and cuedSays does so in a conversation that has cue.
	says, cuedSays string

	reviews  []Review
	hearings []Hearing
}

// Play sets the script.
func (m *Model) Play(script []Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// PlayOn sets another script, for a worker that has been told cue.
func (m *Model) PlayOn(cue string, script []Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cue = cue
	m.cued = script
}

// Say sets a final message that takes the place of the farewell.
func (m *Model) Say(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.says = text
}

// SayOn is [Model.Say] for a conversation that has been told cue.
func (m *Model) SayOn(cue, text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cue = cue
	m.cuedSays = text
}

// Calls is the length of the script.
func (m *Model) Calls() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.script)
}

// Refuse sets an error that takes the place of the farewell.
func (m *Model) Refuse(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusal = text
}

// TurnAway sets a limit that takes the place of the farewell.
func (m *Model) TurnAway(limit Limit) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.limit = limit
}

// Path returns that of the latest request of a worker, in which Google's API names the model.
func (m *Model) Path() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.path
}

// Answers counts the requests of workers and their sub-agents.
func (m *Model) Answers() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.answers
}

// Results returns what the client answered to each call of the latest worker's conversation.
func (m *Model) Results() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.results)
}

// Request returns the body of the latest request of a worker, which holds
// all that the model was told.
func (m *Model) Request() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.request
}

// A turn is what a request says of its conversation.
type turn struct {
	// aside marks a request that offers no tools, such as one for a title.
	aside   bool
	results []string
	// path is the request's, in which Google's API names the model.
	path string
}

// An api reads one maker's requests, and writes its answers. With a nil call it says the text.
type api struct {
	path   string
	read   func(body []byte) (turn, error)
	answer func(w io.Writer, id string, call *Call, text string)
	// limit is the body of its answer at a usage limit.
	limit string
	// overload is the code and the message of its error when it is overloaded.
	overload string
}

var apis = []api{
	{"/messages", readAnthropic, answerAnthropic, limitAnthropic, `503,"message":"Overloaded"`},
	{"/responses", readOpenAI, answerOpenAI, limitOpenAI, `"server_is_overloaded","message":"Please try again later."`},
	{":streamGenerateContent", readGoogle, answerGoogle, limitGoogle, `503,"status":"UNAVAILABLE","message":"The model is overloaded. Please try again later."`},
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	i := slices.IndexFunc(apis, func(a api) bool { return strings.HasSuffix(r.URL.Path, a.path) })
	if i < 0 || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	var t turn
	body, err := io.ReadAll(r.Body)
	if err == nil {
		t, err = apis[i].read(body)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	t.path = r.URL.Path
	next := m.next(t, string(body))
	switch {
	case next.limit == Overload:
		w.Header().Set("X-Should-Retry", "false")
		fail(w, http.StatusServiceUnavailable, `{"type":"error","error":{"type":"overloaded_error","code":`+apis[i].overload+`}}`)
	case next.limit == UsageLimit:
		// A client that heeds the first header gives up, and one that does not is soon back.
		w.Header().Set("X-Should-Retry", "false")
		w.Header().Set("Retry-After", "1")
		fail(w, http.StatusTooManyRequests, strings.Replace(apis[i].limit, "RESET", fmt.Sprint(time.Now().Add(next.resetsIn).Unix()), 1))
	case next.call == nil && next.refusal != "":
		// Each client finds its own maker's fields here, and none tries again after this status.
		fail(w, http.StatusBadRequest, `{"type":"error","error":{"type":"invalid_request_error","code":400,"message":`+Quote(next.refusal)+`}}`)
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		apis[i].answer(w, fmt.Sprint("step", len(t.results)), next.call, next.text)
	}
}

func fail(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

// A reply is a usage limit, or a call, or else a refusal, or else a text that ends the conversation.
type reply struct {
	limit         Limit
	resetsIn      time.Duration
	call          *Call
	refusal, text string
}

func (m *Model) next(t turn, request string) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	if t.aside {
		return reply{refusal: m.refusal, text: Farewell}
	}
	if token := reviewToken(request); token != "" {
		return m.review(token, t, request)
	}
	m.results = t.results
	m.request = request
	m.path = t.path
	m.answers++
	script := m.script
	says := m.says
	if m.cue != "" && strings.Contains(request, m.cue) {
		script = m.cued
		says = m.cuedSays
	}
	if call := t.callOf(script); call != nil {
		return reply{call: call}
	}
	return reply{limit: m.limit, resetsIn: ResetsIn, refusal: m.refusal, text: cmp.Or(says, Farewell)}
}

// callOf returns the call of a script that is due, or nil at its end.
func (t turn) callOf(script []Call) *Call {
	if len(t.results) >= len(script) {
		return nil
	}
	return &script[len(t.results)]
}

// event writes one server-sent event, whose JSON has its name as its type.
func event(w io.Writer, name, fields string, args ...any) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", name, name, fmt.Sprintf(fields, args...))
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	data, _ := json.Marshal(text) // every string can be encoded
	return string(data)
}
