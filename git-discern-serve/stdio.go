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

const (
	longestMessage     = 1 << 20
	versionWithBatches = "2025-03-26"
)

// replier is called once for each message, with nil if that gets no reply.
type replier func(reply json.RawMessage) error

// stdio carries one message a line. The SDK's own transport ends the session at
// the first line that it cannot read, where JSON-RPC wants an error in reply.
type stdio struct {
	in       *bufio.Reader
	messages chan jsonrpc.Message
	// ended is done when the input is, or the connection is closed.
	ended context.Context
	end   context.CancelFunc
	// awaited has a replier for the id of each call that is neither answered nor cancelled.
	awaited sync.Map
	// takesBatches is true for the one version of the protocol that has them.
	takesBatches bool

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
		return errors.Join(err, s.writeLine(refusal(nil, jsonrpc.CodeInvalidRequest, "a message may be 1 MiB at most")))
	}
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
		return errors.Join(err, s.receiveLine(line))
	}
	return err
}

func (s *stdio) receiveLine(line []byte) error {
	if !json.Valid(line) {
		return s.writeLine(refusal(nil, jsonrpc.CodeParseError, "this line is not JSON"))
	}
	document := gjson.ParseBytes(line)
	if !document.IsArray() {
		return s.receive(document, s.writeLine)
	}
	batch := document.Array()
	if !s.takesBatches || len(batch) == 0 {
		return s.writeLine(refusal(nil, jsonrpc.CodeInvalidRequest, "send one message a line, and no batch"))
	}
	reply := s.collect(len(batch))
	for _, message := range batch {
		if err := s.receive(message, reply); err != nil {
			return err
		}
	}
	return nil
}

// collect holds back the replies to a batch of that many messages, and writes them as one line.
func (s *stdio) collect(outstanding int) replier {
	var mu sync.Mutex
	var replies []json.RawMessage
	return func(reply json.RawMessage) error {
		mu.Lock()
		defer mu.Unlock()
		if reply != nil {
			replies = append(replies, reply)
		}
		if outstanding--; outstanding > 0 || len(replies) == 0 {
			return nil
		}
		line, err := json.Marshal(replies)
		if err != nil {
			return err
		}
		return s.writeLine(line)
	}
}

func (s *stdio) receive(document gjson.Result, reply replier) error {
	id := document.Get("id")
	var replyTo json.RawMessage
	if id.Type == gjson.String || id.Type == gjson.Number {
		replyTo = json.RawMessage(id.Raw)
	}
	message, _ := jsonrpc.DecodeMessage([]byte(document.Raw))
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case !document.Get("method").Exists() && (document.Get("result").Exists() || document.Get("error").Exists()):
		// We ask nothing of the client, and an error in reply to an error could go on for ever.
		return reply(nil)
	case !isRequest || id.Exists() && replyTo == nil:
		return reply(refusal(replyTo, jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 request"))
	case request.Method == "initialize":
		s.takesBatches = document.Get("params.protocolVersion").Str == versionWithBatches
	case request.Method == "notifications/cancelled":
		cancelled, _ := jsonrpc.MakeID(document.Get("params.requestId").Value())
		if err := s.answer(cancelled, nil); err != nil {
			return err
		}
	}
	if request.IsCall() {
		s.awaited.Store(request.ID, reply)
	} else if err := reply(nil); err != nil {
		return err
	}
	select {
	case s.messages <- message:
	case <-s.ended.Done():
	}
	return nil
}

// answer passes on only the first reply to a call. The SDK answers one that was cancelled too,
// which other clients report as a fault.
func (s *stdio) answer(id jsonrpc.ID, reply json.RawMessage) error {
	if awaited, ok := s.awaited.LoadAndDelete(id); ok {
		return awaited.(replier)(reply)
	}
	return nil
}

// refusal leaves out an id that could not be read. JSON-RPC would have null there, but MCP forbids that.
func refusal(id json.RawMessage, code int64, message string) json.RawMessage {
	reply, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id,omitempty"`
		Error   jsonrpc.Error   `json:"error"`
	}{"2.0", id, jsonrpc.Error{Code: code, Message: message}})
	return reply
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
	response, isResponse := message.(*jsonrpc.Response)
	if isResponse && response.Error != nil {
		// The SDK gives the code 0 to some bad requests, such as one before the greeting.
		if _, hasCode := errors.AsType[*jsonrpc.Error](response.Error); !hasCode {
			response.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: response.Error.Error()}
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if isResponse {
		return s.answer(response.ID, line)
	}
	return s.writeLine(line)
}

func (s *stdio) writeLine(line json.RawMessage) error {
	if line == nil {
		return nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(line, '\n'))
	return err
}

func (s *stdio) Close() error {
	s.end()
	return nil
}

func (s *stdio) SessionID() string { return "" }
