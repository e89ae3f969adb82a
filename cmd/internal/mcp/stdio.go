package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastAnswers bounds the wait, after the input has ended, for calls under way.
const lastAnswers = 20 * time.Second

// longestLine leaves the SDK room for the end of the line.
const longestLine = sdk.DefaultMaxLineLength - 2

// stdio stands between the client and the SDK's transport, which would end the
// session, and so the renewals, at a line that it cannot read, and drop the
// answer to a claim that was still running when the input ended.
type stdio struct {
	mu  sync.Mutex
	out io.Writer
	// unanswered are the calls that have been passed on, each with its batch or nil.
	unanswered map[jsonrpc.ID]*batch
	answered   chan struct{}
	// takesBatches is set when the client's version of the protocol has them.
	takesBatches bool
}

func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	s := &stdio{out: out, unanswered: map[jsonrpc.ID]*batch{}, answered: make(chan struct{}, 1)}
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(s.relay(in, writer)) }()
	return &sdk.IOTransport{Reader: reader, Writer: s}
}

func (s *stdio) relay(in io.Reader, to io.Writer) error {
	var ended error
	for lines := bufio.NewReader(in); ended == nil; {
		var line []byte
		line, ended = readLine(lines)
		if len(line) > longestLine {
			s.refuse(fmt.Sprintf("the line is over %d bytes", longestLine))
			continue
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		for _, message := range s.admit(line) {
			if _, err := fmt.Fprintf(to, "%s\n", message); err != nil {
				return err
			}
		}
	}
	if errors.Is(ended, io.EOF) {
		ended = nil
	}
	for deadline := time.After(lastAnswers); s.waiting(); {
		select {
		case <-s.answered:
		case <-deadline:
			return ended
		}
	}
	return ended
}

// readLine reads a whole line, and of one that is too long keeps only enough to tell.
func readLine(in *bufio.Reader) (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var piece []byte
		piece, err = in.ReadSlice('\n')
		if len(line) <= longestLine {
			line = append(line, piece...)
		}
	}
	return line, err
}

func (s *stdio) refuse(why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(s.out, "%s\n", errorLine(jsonrpc.CodeInvalidRequest, why))
}

// admit returns the messages of a line, and answers what is no message.
func (s *stdio) admit(line []byte) [][]byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	var members []json.RawMessage
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case len(line) == 0:
	case !json.Valid(line):
		fmt.Fprintf(s.out, "%s\n", errorLine(jsonrpc.CodeParseError, "the line is not JSON"))
	case err == nil:
		request, _ := message.(*jsonrpc.Request)
		s.note(request, nil)
		return [][]byte{line}
	case s.takesBatches && json.Unmarshal(line, &members) == nil && len(members) > 0:
		return s.admitBatch(members)
	default:
		fmt.Fprintf(s.out, "%s\n", errorLine(jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message"))
	}
	return nil
}

func errorLine(code int, why string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`, code, why)
}

// note keeps track of a request that is passed on. Either argument may be nil.
func (s *stdio) note(request *jsonrpc.Request, from *batch) {
	if request == nil {
		return
	}
	switch request.Method {
	case "subscriptions/listen": // It is answered only when it ends.
		return
	case "notifications/cancelled":
		s.cancel(request.Params)
	case "initialize":
		var params sdk.InitializeParams
		s.takesBatches = json.Unmarshal(request.Params, &params) == nil && params.ProtocolVersion < firstWithoutBatches
	}
	if request.IsCall() && !s.isUnanswered(request.ID) {
		s.unanswered[request.ID] = from
		if from != nil {
			from.open++
		}
	}
}

func (s *stdio) isUnanswered(id jsonrpc.ID) bool {
	_, found := s.unanswered[id]
	return found
}

func (s *stdio) waiting() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unanswered) > 0
}

// Write takes one whole message, as the SDK writes them.
func (s *stdio) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(line) // what is no answer needs no note
	if answer, ok := message.(*jsonrpc.Response); ok {
		from := s.unanswered[answer.ID]
		delete(s.unanswered, answer.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
		if from != nil {
			return len(line), s.conclude(from, line)
		}
	}
	return s.out.Write(line)
}

func (*stdio) Close() error { return nil }
