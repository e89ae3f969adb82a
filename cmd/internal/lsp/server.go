package lsp

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pullwork/cmd/internal/work/workspace"
)

// errNoShutdown means that the editor said exit before shutdown. The protocol
// asks for exit code 1 then.
var errNoShutdown = errors.New("the editor sent exit without shutdown")

const serverName = "pull-work"

type server struct {
	protocol.UnimplementedServer
	client protocol.Client
	// options, can and initialized are set by Initialize, before anything reads them.
	options     workspace.Options
	can         abilities
	initialized bool
	shutDown    atomic.Bool
	exit        context.CancelCauseFunc

	// acting is held for reading by each change that is under way.
	acting sync.RWMutex

	mu        sync.Mutex
	documents map[uri.URI]*document
	// wake tells the diagnostics' goroutine that a document is due.
	wake chan struct{}
}

// Serve talks to one editor until it exits or hangs up, or ctx ends. Trouble
// that does not end the conversation goes to warn.
func Serve(ctx context.Context, o workspace.Options, in io.Reader, out io.Writer, warn func(error)) error {
	ctx, exit := context.WithCancelCause(ctx)
	defer exit(nil)
	// protocol.NewServer would handle every message on a goroutine of its own, so
	// that an older change could land after a newer one.
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stdio{in, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{client: protocol.ClientDispatcher(conn), options: o, exit: exit, documents: map[uri.URI]*document{}, wake: make(chan struct{}, 1)}
	conn.Go(ctx, s.handler(warn))
	var running sync.WaitGroup
	running.Go(func() { s.diagnose(ctx) })
	select {
	case <-conn.Done():
		exit(conn.Err())
	case <-ctx.Done():
	}
	running.Wait()
	s.acting.Lock()
	defer s.acting.Unlock()
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// handler keeps to the protocol's life cycle. A notification has no answer to
// carry an error, and returning one would close the connection.
func (s *server) handler(warn func(error)) jsonrpc2.Handler {
	dispatch := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		isCall := req.IsCall()
		switch method := req.Method(); {
		case method == protocol.MethodCancelRequest: // requests are answered in order, so it is too late
		case method != protocol.MethodExit && s.shutDown.Load():
			err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
		case method != protocol.MethodExit && method != protocol.MethodInitialize && !s.initialized:
			err = jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "send initialize first")
		case method == protocol.MethodInitialize && s.initialized:
			err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
		default:
			result, err = dispatch(ctx, req)
		}
		if err != nil && !isCall {
			warn(err)
			return nil, nil
		}
		return result, err
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.can = abilitiesOf(params.Capabilities)
	s.initialized = true
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"[", " "}},
			HoverProvider:          protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true),
			CodeActionProvider:     protocol.Boolean(true),
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{claimCommand, releaseCommand, doneCommand}},
		},
	}, nil
}

func (s *server) Shutdown(context.Context) error {
	s.shutDown.Store(true)
	return nil
}

func (s *server) Exit(context.Context) error {
	if !s.shutDown.Load() {
		s.exit(errNoShutdown)
	}
	s.exit(nil)
	return nil
}

type stdio struct {
	io.Reader
	io.Writer
}

func (stdio) Close() error { return nil }

// codec reads and writes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
