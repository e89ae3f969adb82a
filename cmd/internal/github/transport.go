package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"pullwork/cmd/internal/secret"
)

const (
	tries = 3
	// firstPause follows a failure, and is four times as long after the next.
	firstPause = 250 * time.Millisecond
	// longestWait is the longest rate limit that a request waits out.
	longestWait    = 30 * time.Second
	requestTimeout = 30 * time.Second
	largestAnswer  = 64 << 20

	fromCache = "X-From-Cache"
)

// createsKey marks the context of a request that must not be sent twice.
type createsKey struct{}

type patientKey struct{}

// Patiently makes requests wait out the limit on writes a minute, which many in a row will meet.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patientKey{}, true)
}

// transport adds the token, conditional requests, retries and rate limits.
type transport struct {
	endpoint endpoint
	// unusable is why there is no endpoint.
	unusable error
	store    store
	now      func() time.Time

	once     sync.Once
	token    string
	tokenErr error
}

// A kept answer is served again when GitHub says that it has not changed.
type kept struct {
	ETag string          `json:"etag"`
	Link string          `json:"link,omitempty"`
	Body json.RawMessage `json:"body"`
}

func (t *transport) redact(text string) string {
	return secret.HideTokens(text, t.token)
}

// redactBody keeps tokens out of whatever is written to GitHub, and all secrets out of its prose.
func (t *transport) redactBody(req *http.Request) error {
	if req.Body == nil || req.Body == http.NoBody {
		return nil
	}
	data, err := io.ReadAll(req.Body)
	text := t.redact(string(hideInProse(data)))
	req.ContentLength = int64(len(text))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }
	return errors.Join(err, req.Body.Close())
}

// hideInProse hides secrets in the title and the text of an issue, a comment or a pull request.
func hideInProse(request []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(request, &fields) != nil {
		return request
	}
	for _, name := range []string{"title", "body"} {
		var text string
		if json.Unmarshal(fields[name], &text) == nil && secret.Hide(text) != text {
			fields[name], _ = json.Marshal(secret.Hide(text)) // a string can always be encoded
			request, _ = json.Marshal(fields)                 // and so can what was decoded
		}
	}
	return request
}

// RoundTrip implements [http.RoundTripper].
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.unusable != nil {
		return nil, t.unusable
	}
	if !t.endpoint.serves(req.URL) {
		return nil, &Error{Message: "GitHub sent the request on to " + req.URL.Host + ", where the token does not go", Hint: "check GITHUB_API_URL and GH_HOST"}
	}
	t.once.Do(func() { t.token, t.tokenErr = t.endpoint.token(req.Context()) })
	if t.tokenErr != nil {
		return nil, t.tokenErr
	}
	req = req.Clone(req.Context())
	req.Header.Set("Authorization", "Bearer "+t.token)
	if req.Method != http.MethodGet {
		if err := t.redactBody(req); err != nil {
			return nil, err
		}
		resp, _, err := t.persist(req)
		return resp, err
	}
	// An ETag is good for one address and one token.
	file := t.store.path(t.token, req.URL.String())
	old, known := load[kept](file)
	if known {
		req.Header.Set("If-None-Match", old.ETag)
	}
	resp, body, err := t.persist(req)
	switch {
	case err != nil:
	case resp.StatusCode == http.StatusNotModified && known:
		resp.StatusCode = http.StatusOK
		resp.Body = io.NopCloser(bytes.NewReader(old.Body))
		resp.Header.Set("Link", old.Link)
		resp.Header.Set(fromCache, "1")
	case resp.StatusCode == http.StatusOK && resp.Header.Get("ETag") != "":
		save(file, kept{resp.Header.Get("ETag"), resp.Header.Get("Link"), body})
	}
	return resp, err
}

// persist sends a request until it has an answer that another try would not change.
func (t *transport) persist(req *http.Request) (*http.Response, []byte, error) {
	ctx := req.Context()
	limitFile := t.store.path(t.token, t.endpoint.host, "limit")
	var wait time.Duration
	patience := longestWait
	if ctx.Value(patientKey{}) != nil {
		patience = 2 * time.Minute
	}
	if until, limited := load[time.Time](limitFile); limited {
		wait = until.Sub(t.now())
	}
	for try, pause := 1, firstPause; ; try, pause = try+1, 4*pause {
		if wait > patience {
			return nil, nil, rateLimited(t.now().Add(wait))
		}
		if err := sleep(ctx, wait); err != nil {
			return nil, nil, err
		}
		resp, body, err := t.send(req)
		limit, limited := limitIn(resp, body)
		switch {
		case limited && (limit > patience || try == tries):
			save(limitFile, t.now().Add(limit))
			return nil, nil, rateLimited(t.now().Add(limit))
		case limited:
			wait = limit
		case err == nil && resp.StatusCode < http.StatusInternalServerError, try == tries, ctx.Value(createsKey{}) != nil:
			return resp, body, err
		default:
			wait = pause
		}
	}
}

// send reads the whole answer, so that one which breaks off counts as a failed try.
func (t *transport) send(req *http.Request) (*http.Response, []byte, error) {
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	req = req.Clone(ctx)
	if req.GetBody != nil {
		req.Body, _ = req.GetBody() // it only rewinds a buffer
	}
	resp, err := http.DefaultTransport.RoundTrip(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, largestAnswer))
	if err != nil {
		return nil, nil, err
	}
	if len(body) == 0 && resp.StatusCode == http.StatusOK {
		return nil, nil, errors.New("the answer is empty")
	}
	body = []byte(t.redact(string(body)))
	answer := *resp
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return &answer, body, nil
}

// limitIn reports whether an answer is a rate limit, and how long that lasts.
func limitIn(resp *http.Response, body []byte) (time.Duration, bool) {
	if resp == nil {
		return 0, false
	}
	spent := resp.Header.Get("X-RateLimit-Remaining") == "0"
	seconds, err := strconv.Atoi(resp.Header.Get("Retry-After"))
	told := err == nil
	switch {
	case resp.StatusCode == http.StatusTooManyRequests:
	case resp.StatusCode == http.StatusForbidden && (spent || told || bytes.Contains(body, []byte("rate limit"))):
	case resp.StatusCode == http.StatusOK && strings.HasSuffix(resp.Request.URL.Path, "/graphql") && graphQLLimited(body):
	default:
		return 0, false
	}
	if told {
		return time.Duration(min(seconds, 3600)) * time.Second, true
	}
	// The server's own clock says how far off the reset is.
	reset, resetErr := strconv.ParseInt(resp.Header.Get("X-RateLimit-Reset"), 10, 64)
	if date, err := http.ParseTime(resp.Header.Get("Date")); spent && resetErr == nil && err == nil {
		return min(max(time.Unix(reset, 0).Sub(date), time.Second), time.Hour), true
	}
	return time.Minute, true
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// followRedirect follows a renamed repository, but never turns a write into a
// read, which would then seem to have worked.
func followRedirect(req *http.Request, via []*http.Request) error {
	const most = 5
	if req.Method != via[0].Method || len(via) > most {
		return &Error{Message: "GitHub redirected the request to " + req.URL.Path, Hint: "if the repository was renamed, use its new name"}
	}
	return nil
}
