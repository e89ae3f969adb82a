package rest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"pullwork/cmd/internal/watch"
	"pullwork/cmd/internal/web"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/workspace"
	"pullwork/markdown"
)

const (
	// largestBody lets any page that can be read be written back.
	largestBody   = markdown.MaxPageSize
	largestHeader = 16 << 10

	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	idleTimeout   = time.Minute
	// answerTimeout outlasts a pass that waits its turn to fetch and to make a worktree.
	answerTimeout = 10 * time.Minute
	// drainTimeout outlasts a wait for the leases' lock.
	drainTimeout = 20 * time.Second
	// stopTimeout is for a landing that has outlasted the drain to end its check, and answer.
	stopTimeout = 10 * time.Second
)

// Config is how a Server is reached.
type Config struct {
	// Addr is HOST:PORT. Any but a loopback address needs a Token.
	Addr string
	// Token, unless it is empty, is the bearer token that the API asks for.
	Token string
	// AllowHosts are further names that the server answers to.
	AllowHosts []string
	// MCP, if it is set, is served at /mcp under the same guards as the API.
	MCP http.Handler
	// Warn is told of trouble that does not stop the server.
	Warn func(error)
}

// A Server is the API of one repository, on one address.
type Server struct {
	host     *workspace.Host
	config   Config
	listener *net.TCPListener
	// names are the host names it answers to, besides localhost and its own addresses.
	names    []string
	events   *hub
	readings *readings
	// watching is closed once started is set, and stopping when the server is told to stop.
	watching chan struct{}
	started  watch.Event
	stopping <-chan struct{}
	// overdue ends when the requests under way have had their time to finish.
	overdue  context.Context //nolint:containedctx // it lasts as long as the server
	landings sync.Mutex
}

// Listen binds the address. Connections wait until Serve is called.
func Listen(host *workspace.Host, config Config) (*Server, error) {
	address, err := net.ResolveTCPAddr("tcp", config.Addr)
	if err != nil {
		return nil, api.Usage("--addr "+config.Addr+" is not an address: "+err.Error(), "write it as HOST:PORT, such as 127.0.0.1:3333")
	}
	if !address.IP.IsLoopback() && config.Token == "" {
		return nil, api.Fail(api.Invalid, api.ReasonTokenRequired, config.Addr+" is not a loopback address, so it needs a bearer token",
			"set KIWI_TOKEN or pass --token-file, or listen on 127.0.0.1")
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, api.Fail(api.Invalid, api.ReasonCannotListen, err.Error(), "choose another address with --addr; port 0 takes a free one")
	}
	s := &Server{host: host, config: config, listener: listener, events: newHub(), readings: newReadings(host.Visit), watching: make(chan struct{})}
	for _, name := range append([]string{config.Addr}, config.AllowHosts...) {
		s.names = append(s.names, hostName(name))
	}
	return s, nil
}

// URL is where a client on this machine finds the server.
func (s *Server) URL() string {
	address, ok := s.listener.Addr().(*net.TCPAddr)
	if ok && address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + s.listener.Addr().String()
}

// Serve answers requests, and watches and sweeps, until ctx ends. It then ends
// the event streams and lets the requests under way finish.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.handler(), ConnContext: s.markOtherUsers(), MaxHeaderBytes: largestHeader,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: answerTimeout, IdleTimeout: idleTimeout,
	}
	running, ctx := errgroup.WithContext(ctx)
	overdue, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	s.stopping = ctx.Done()
	s.overdue = overdue
	running.Go(func() error { return s.watch(ctx) })
	running.Go(func() error {
		if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	running.Go(func() error {
		<-ctx.Done()
		defer time.AfterFunc(drainTimeout, giveUp).Stop()
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout+stopTimeout)
		defer cancel()
		if server.Shutdown(drain) != nil {
			return server.Close()
		}
		return nil
	})
	return running.Wait()
}

func routes() []route {
	return slices.Concat(kiwiRoutes(), workRoutes(), boardRoutes(), []route{documentRoute()})
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	allowed := map[string][]string{}
	for _, rt := range routes() {
		mux.Handle(rt.method+" "+rt.path, rt.handler(s))
		allowed[rt.path] = append(allowed[rt.path], rt.method)
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		methods := strings.Join(allowed[r.URL.Path], ", ")
		if methods == "" {
			writeFailure(w, refuse(http.StatusNotFound, api.ReasonNoRoute, "there is no route "+r.URL.Path, seeDocument))
			return
		}
		w.Header().Set("Allow", methods)
		writeFailure(w, refuse(http.StatusMethodNotAllowed, api.ReasonBadMethod, r.URL.Path+" takes "+methods, seeDocument))
	})
	site := http.NewServeMux()
	// The page needs no token, so it must serve nothing of the repository's.
	site.Handle("/", web.Handler())
	site.Handle("/api/", s.private(mux))
	if s.config.MCP != nil {
		site.Handle("/mcp", s.private(s.config.MCP))
	}
	return s.sameOrigin(site)
}
