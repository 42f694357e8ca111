package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const longestMessage = 1 << 20

// stdio carries one message a line. The SDK's own transport ends the session at
// the first line that it cannot read, where JSON-RPC wants an error in reply.
type stdio struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// ended is done when the input is, or the connection is closed.
	ended context.Context
	end   context.CancelFunc
	// awaited has the id of each call that is neither answered nor cancelled.
	awaited sync.Map

	writing sync.Mutex
	out     io.Writer
}

// newStdio reads until in or ctx ends. The SDK then cancels the calls under way, and waits for them.
func newStdio(ctx context.Context, in io.Reader, out io.Writer) *stdio {
	s := &stdio{in: bufio.NewReaderSize(in, longestMessage), messages: make(chan jsonrpc.Message), out: out}
	s.ended, s.end = context.WithCancel(ctx)
	return s
}

func (s *stdio) Connect(context.Context) (mcp.Connection, error) {
	go func() {
		for s.ended.Err() == nil {
			if s.readLine() != nil {
				s.end()
			}
		}
	}()
	return s, nil
}

func (s *stdio) readLine() error {
	line, err := s.in.ReadSlice('\n')
	if errors.Is(err, bufio.ErrBufferFull) {
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = s.in.ReadSlice('\n')
		}
		return errors.Join(err, s.refuse(nil, jsonrpc.CodeInvalidRequest, "a message may be 1 MiB at most"))
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
		return errors.Join(err, s.receive(bytes.Clone(line)))
	}
	return err
}

func (s *stdio) receive(line []byte) error {
	if !json.Valid(line) {
		return s.refuse(nil, jsonrpc.CodeParseError, "this line is not JSON")
	}
	document := gjson.ParseBytes(line)
	id := document.Get("id")
	var replyTo json.RawMessage
	if id.Type == gjson.String || id.Type == gjson.Number {
		replyTo = json.RawMessage(id.Raw)
	}
	message, err := jsonrpc.DecodeMessage(line)
	switch isRequest := document.Get("method").Exists(); {
	case document.IsArray():
		return s.refuse(nil, jsonrpc.CodeInvalidRequest, "batches are not supported: send one message a line")
	case !isRequest && (document.Get("result").Exists() || document.Get("error").Exists()):
		// We ask nothing of the client, and an error in reply to an error could go on for ever.
		return nil
	case err != nil || !isRequest || id.Exists() && replyTo == nil:
		return s.refuse(replyTo, jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 request")
	}
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		s.awaited.Store(request.ID, true)
	} else if ok && request.Method == "notifications/cancelled" {
		cancelled, _ := jsonrpc.MakeID(document.Get("params.requestId").Value())
		s.awaited.Delete(cancelled)
	}
	select {
	case s.messages <- message:
	case <-s.ended.Done():
	}
	return nil
}

// refuse writes its own reply, since the SDK leaves out an id that JSON-RPC wants as null.
func (s *stdio) refuse(id json.RawMessage, code int64, message string) error {
	return s.writeLine(json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}}))
}

func (s *stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case <-s.ended.Done():
		return nil, io.EOF
	}
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		// The SDK answers a cancelled call, which other clients report as a fault.
		if _, awaited := s.awaited.LoadAndDelete(response.ID); !awaited {
			return nil
		}
		// The SDK gives the code 0 to some bad requests, such as one before the greeting.
		if _, hasCode := errors.AsType[*jsonrpc.Error](response.Error); response.Error != nil && !hasCode {
			response.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: response.Error.Error()}
		}
	}
	return s.writeLine(jsonrpc.EncodeMessage(message))
}

func (s *stdio) writeLine(line []byte, err error) error {
	if err == nil {
		s.writing.Lock()
		defer s.writing.Unlock()
		_, err = s.out.Write(append(line, '\n'))
	}
	return err
}

func (s *stdio) Close() error {
	s.end()
	return nil
}

func (s *stdio) SessionID() string { return "" }
