package lsp

import (
	"context"
	"errors"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pullwork/cmd/internal/plain"
	"pullwork/cmd/internal/work/api"
	"pullwork/cmd/internal/work/edit"
	"pullwork/cmd/internal/work/lease"
	"pullwork/selection"
)

// The commands. Each takes the URI of an open page.
const (
	claimCommand   = "pull-work.claim"
	releaseCommand = "pull-work.release"
	doneCommand    = "pull-work.done"
)

func (s *server) CodeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	// An editor names kinds for what it runs by itself, as on save. None of these is for that.
	if len(params.Context.Only) > 0 {
		return actions, nil
	}
	argument, err := protocol.Marshal(params.TextDocument.URI)
	s.look(ctx, params.TextDocument.URI, func(p *page) {
		offer := func(possible bool, title, name string) {
			command := protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{argument}}
			if possible && s.can.actionLiterals {
				actions = append(actions, &protocol.CodeAction{Title: title, Command: command})
			} else if possible {
				actions = append(actions, &command)
			}
		}
		can := p.Abilities()
		offer(can.Claim, "Claim this item", claimCommand)
		offer(can.Release, "Release this item", releaseCommand)
		offer(can.Finish, "Mark this item done", doneCommand)
	})
	return actions, err
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	do := map[string]func(context.Context, *page) (string, error){claimCommand: claim, releaseCommand: release, doneCommand: s.finish}[params.Command]
	var name uri.URI
	if do == nil || len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &name) != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "give one of this server's commands, and the URI of an open page")
	}
	jsonrpc2.Async(ctx) // finish may wait for the editor's answer
	return protocol.LSPAny("null"), s.act(ctx, name, do)
}

// act changes something and tells the user how it went. A change is not
// cancelled, and Serve waits for it, so an editor that quits leaves none half made.
func (s *server) act(ctx context.Context, name uri.URI, do func(context.Context, *page) (string, error)) error {
	s.acting.RLock()
	defer s.acting.RUnlock()
	message := &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "that file is not an open page of a board"}
	err := s.withPage(context.WithoutCancel(ctx), name, func(p *page) (err error) {
		message.Type = protocol.MessageTypeInfo
		message.Message, err = do(ctx, p)
		return err
	})
	if err != nil {
		message.Type = protocol.MessageTypeError
		message.Message = describeFailure(err)
	}
	s.update(name, func(d *document) { d.due = true })
	s.wakeUp()
	message.Message = plain.Line(message.Message)
	return s.client.ShowMessage(ctx, message)
}

func withWarnings(text string, warnings api.Warnings) string {
	parts := []string{text}
	for _, warning := range warnings {
		parts = append(parts, warning.Message)
	}
	return strings.Join(parts, "; ")
}

func claim(ctx context.Context, p *page) (string, error) {
	claimed, err := lease.Claim(context.WithoutCancel(ctx), p.ws, p.path, "")
	if err != nil {
		return "", err
	}
	return withWarnings("Claimed "+claimed.Path+" "+api.Until(claimed.ExpiresAt, p.ws.Now()), claimed.Warnings), nil
}

func release(ctx context.Context, p *page) (string, error) {
	released, err := lease.Release(context.WithoutCancel(ctx), p.ws, lease.ReleaseRequest{Path: p.path})
	if err != nil {
		return "", err
	}
	return "Released " + released.Path + ": " + strings.ReplaceAll(string(released.Outcome), "_", " "), nil
}

// finish never writes under unsaved text, since the next save would undo it. It
// edits the buffer instead, and leaves the rest to DidSave.
func (s *server) finish(ctx context.Context, p *page) (string, error) {
	if p.Saved() {
		return finishSaved(ctx, p)
	}
	text, err := p.Finished()
	if err != nil {
		return "", err
	}
	saveFirst := errors.New("the page has unsaved changes; save it, then mark it done")
	if !s.can.editsBuffers {
		return "", saveFirst
	}
	// An editor may save as soon as it has made the edit, before it answers.
	s.update(p.uri, func(d *document) { d.finishing = true })
	if string(text) != p.text {
		answer, err := s.client.ApplyEdit(ctx, &protocol.ApplyWorkspaceEditParams{Edit: s.editOf(p, string(text))})
		if err != nil || answer == nil || !answer.Applied {
			s.update(p.uri, func(d *document) { d.finishing = false })
			return "", saveFirst
		}
	}
	return "Save the page to finish the item", nil
}

// editOf turns a page's buffer into text.
func (s *server) editOf(p *page, text string) protocol.WorkspaceEdit {
	edit := p.lines.editTo(text)
	if !s.can.versionedEdits {
		return protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{p.uri: {edit}}}
	}
	return protocol.WorkspaceEdit{DocumentChanges: []protocol.DocumentChange{&protocol.TextDocumentEdit{
		// With the version, the editor refuses the edit if more has been typed.
		TextDocument: protocol.OptionalVersionedTextDocumentIdentifier{TextDocumentIdentifier: protocol.TextDocumentIdentifier{URI: p.uri}, Version: &p.version},
		Edits:        []protocol.TextDocumentEditElement{&edit},
	}}}
}

func finishSaved(ctx context.Context, p *page) (string, error) {
	done, err := edit.Done(context.WithoutCancel(ctx), p.ws, edit.Named(p.path), selection.Account{})
	if err != nil {
		return "", err
	}
	return withWarnings("Finished "+done.ID, done.Warnings), nil
}

func (s *server) DidSave(ctx context.Context, params *protocol.DidSaveTextDocumentParams) error {
	name := params.TextDocument.URI
	if d, _ := s.update(name, func(d *document) { d.finishing = false }); !d.finishing {
		return nil
	}
	return s.act(ctx, name, func(ctx context.Context, p *page) (string, error) {
		text, err := p.Finished()
		if err != nil {
			return "", err
		} else if string(text) != p.text {
			return "The saved page is not done, so the item stays open", nil
		}
		return finishSaved(ctx, p)
	})
}
