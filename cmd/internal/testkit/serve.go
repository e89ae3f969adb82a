package testkit

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A Server is `git pull-work serve` on a free loopback port.
type Server struct {
	URL string
	// Cmd is the process, for a test that signals it and waits for it.
	Cmd *exec.Cmd

	t      testing.TB
	client *http.Client
}

// Serve starts a server with further flags. It is killed when the test ends.
func (r *Repo) Serve(flags ...string) *Server {
	r.t.Helper()
	cmd := r.Tool(append([]string{"serve", "--addr", "127.0.0.1:0", "--json"}, flags...)...)
	cmd.Stderr = os.Stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	s := &Server{Cmd: cmd, t: r.t, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 100}}}
	r.t.Cleanup(func() {
		s.client.CloseIdleConnections()
		_ = cmd.Wait() // it was killed, or has been waited for
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	s.URL = Decode[struct{ URL string }](r.t, Result{Stdout: line}).URL
	if s.URL == "" {
		r.t.Fatalf("serve did not start: %s", line)
	}
	return s
}

// A Response is all that a server answered. Status is 0 if it did not, and Body then says why.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request such as "POST /api/kiwi/claim", with headers such as
// "X-Actor: agent:a". It never stops the test, so any goroutine may call it.
func (s *Server) Do(request, body string, headers ...string) Response {
	res, err := s.Open(request, body, headers...)
	if err != nil {
		return Response{Body: err.Error()}
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		return Response{Body: err.Error()}
	}
	return Response{Status: res.StatusCode, Header: res.Header, Body: string(data)}
}

// Open is Do for a response that streams.
func (s *Server) Open(request, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(request, " ")
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			req.Host = value
		} else {
			req.Header.Add(name, value)
		}
	}
	return s.client.Do(req)
}

// Want fails the test unless the response has the status and, if one is given, the reason.
func (res Response) Want(t testing.TB, status int, reason ...string) Response {
	t.Helper()
	var failure struct{ Reason string }
	_ = json.Unmarshal([]byte(res.Body), &failure) // what is not JSON has no reason
	if res.Status != status || len(reason) > 0 && failure.Reason != reason[0] {
		t.Fatalf("want %d %s, but got %d %.2000s", status, reason, res.Status, res.Body)
	}
	return res
}
