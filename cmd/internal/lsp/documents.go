package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pullwork/cmd/internal/work/editor"
	"pullwork/cmd/internal/work/workspace"
)

// A document is a file that is open in the editor. The server's lock guards it.
type document struct {
	uri     uri.URI
	text    string
	version int32
	// root is the worktree, once the file is known to be a page.
	root string
	// due is set while its diagnostics are out of date, and marked while it has any.
	due, marked bool
	// finishing is set from the done action on unsaved text until the next save.
	finishing bool
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	if opened := params.TextDocument; opened.URI.IsFile() {
		s.mu.Lock()
		s.documents[opened.URI] = &document{uri: opened.URI, text: opened.Text, version: opened.Version, due: true}
		s.mu.Unlock()
		s.wakeUp()
	}
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	for _, change := range params.ContentChanges {
		whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument)
		if !ok {
			return errors.New("the editor sent part of a document, but this server asked for the whole")
		}
		s.update(params.TextDocument.URI, func(d *document) {
			d.text = whole.Text
			d.version = params.TextDocument.Version
			d.due = true
		})
	}
	s.wakeUp()
	return nil
}

func (s *server) DidClose(ctx context.Context, params *protocol.DidCloseTextDocumentParams) error {
	defer s.wakeUp() // its watcher may be needed no more
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[params.TextDocument.URI]
	delete(s.documents, params.TextDocument.URI)
	if d == nil {
		return nil
	}
	return s.publish(ctx, d, nil)
}

// update changes a document, if it is open, and returns it as it was before.
func (s *server) update(name uri.URI, change func(*document)) (before document, open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[name]
	if d == nil {
		return document{}, false
	}
	before = *d
	change(d)
	return before, true
}

// A page is an open document that is on a board, for the length of one call.
type page struct {
	document
	*editor.Buffer
	ws    *workspace.Workspace
	path  string
	lines lines
}

// withPage calls do if the document is open and a page. Looking at a page adds
// no file to its worktree.
func (s *server) withPage(ctx context.Context, name uri.URI, do func(*page) error) error {
	d, open := s.update(name, func(*document) {})
	if !open {
		return nil
	}
	options := s.options
	options.Quiet = true
	ws, path, err := editor.OpenPage(ctx, options, name.FsPath())
	if errors.Is(err, editor.ErrNotPage) {
		return nil
	} else if err != nil {
		return err
	}
	defer ws.Close()
	s.update(name, func(d *document) { d.root = ws.Root() })
	buffer, err := editor.NewBuffer(ctx, ws, path, []byte(d.text))
	if err != nil {
		return err
	}
	return do(&page{document: d, Buffer: buffer, ws: ws, path: path, lines: splitLines(d.text)})
}
