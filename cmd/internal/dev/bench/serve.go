package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"

	"golang.org/x/sync/errgroup"
)

func init() {
	register("serve", benchServe)
}

// benchServe counts granted claims, each with its release, from 64 clients at
// once. The baseline is the same work by as many command lines.
func benchServe(l *lab) ([]row, error) {
	const clients, rounds = 64, 4
	r, err := l.generate("repo", shape{pages: l.pages})
	if err != nil {
		return nil, err
	}
	url, server, err := r.serve()
	if err != nil {
		return nil, err
	}
	defer stop(server)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	together := func(name string, claimAndRelease func(path, actor string) error) probe {
		return probe{name: name, run: func() (int64, error) {
			var all errgroup.Group
			for n := range clients {
				all.Go(func() (err error) {
					for i := 0; i < rounds && err == nil; i++ {
						err = claimAndRelease(pagePath(n), fmt.Sprint("agent:builder-", n))
					}
					return err
				})
			}
			return 0, all.Wait()
		}}
	}
	samples, err := l.alternate(
		together("REST claim and release, 64 clients", func(path, actor string) error {
			if err := callClaim(client, http.MethodPost, url, path, actor); err != nil {
				return err
			}
			return callClaim(client, http.MethodDelete, url, path, actor)
		}),
		together("64 command lines", func(path, actor string) error {
			return r.do(r.tool("claim", path, "--actor", actor), r.tool("release", path, "--actor", actor))
		}))
	if err != nil {
		return nil, err
	}
	rate := func(s sample) float64 { return clients * rounds / s.median.Seconds() }
	return []row{{name: samples[0].name, value: rate(samples[0]), against: samples[1].name, baseline: rate(samples[1]), unit: "claims/s"}}, nil
}

func stop(server *exec.Cmd) {
	_ = server.Process.Kill()
	_ = server.Wait()
}

// serve starts a server on a free loopback port.
func (r repo) serve() (url string, cmd *exec.Cmd, err error) {
	cmd = r.command(r.tool("serve", "--addr", "127.0.0.1:0", "--json")...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", nil, err
	}
	var started struct{ URL, Error string }
	if err := json.NewDecoder(out).Decode(&started); err != nil || started.URL == "" {
		stop(cmd)
		return "", nil, fmt.Errorf("serve did not start: %s", cmp.Or(started.Error, "it printed no URL"))
	}
	return started.URL, cmd, nil
}

func callClaim(client *http.Client, method, url, path, actor string) error {
	return call(client, method, url+"/api/kiwi/claim", actor, `{"path":"`+path+`"}`)
}

func call(client *http.Client, method, url, actor, sent string) error {
	req, err := http.NewRequest(method, url, strings.NewReader(sent))
	if err != nil {
		return err
	}
	req.Header.Set("X-Actor", actor)
	res, err := client.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s %s", method, url, res.Status, body)
	}
	return err
}
