package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves one client that writes a JSON-RPC message on each line of in. A line
// that is malformed or too long gets an error, and the next is read. A call that the client
// cancels gets no answer. When in ends, the calls under way are answered and it returns nil.
// If ctx ends first, they are cancelled, and a read of in that is under way is left to finish by itself.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out io.Writer) error {
	return s.Serve(ctx, &lineConn{
		in: bufio.NewReaderSize(in, 64<<10), out: out,
		maxLine: s.config.MaxMessageBytes, maxPending: s.config.MaxCalls * (1 + waitingPerSlot),
		messages: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
		pending: map[jsonrpc.ID]callState{},
	})
}

// waitingPerSlot bounds the calls that wait in memory. Past it, stdio stops reading and HTTP refuses.
const waitingPerSlot = 3

var errLineTooLong = errors.New("line too long")

// lineConn stands in for the SDK's stdio transport, which
// ends at the first bad line and drops the replies that are pending at EOF.
type lineConn struct {
	in                  *bufio.Reader
	maxLine, maxPending int

	messages chan jsonrpc.Message
	readErr  error // set before messages is closed
	answered chan struct{}
	closed   chan struct{}
	closing  sync.Once

	writing sync.Mutex
	out     io.Writer

	mu      sync.Mutex
	pending map[jsonrpc.ID]callState
}

// callState is what is known of a call that has not ended.
type callState struct{ cancelled bool }

func (c *lineConn) Connect(context.Context) (sdk.Connection, error) {
	go func() {
		c.readErr = c.readAll()
		c.await(func() bool { return len(c.pending) == 0 })
		close(c.messages)
	}()
	return c, nil
}

func (c *lineConn) readAll() error {
	for {
		line, err := c.readLine()
		var refusal *jsonrpc.Error
		var message jsonrpc.Message
		if errors.Is(err, errLineTooLong) {
			refusal, err = tooLarge(c.maxLine), nil
		} else if len(line) > 0 {
			message, refusal = decodeMessage(line)
		}
		if refusal != nil {
			err = cmp.Or(c.writeLine(errorReply(idOf(line), refusal)), err)
		}
		if message != nil && !c.deliver(message) {
			return io.EOF
		}
		if err != nil {
			return err
		}
	}
}

// readLine returns only the beginning of a line that is too long.
func (c *lineConn) readLine() (line []byte, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		var part []byte
		part, err = c.in.ReadSlice('\n')
		if len(line) <= c.maxLine+len("\r") {
			line = append(line, part...)
		}
	}
	if len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))) > c.maxLine {
		return line, errLineTooLong
	}
	return trimMessage(line), err
}

// deliver holds back a call whose id is in use, so a script that numbers every call 1 has them run in turn.
func (c *lineConn) deliver(message jsonrpc.Message) bool {
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.await(func() bool {
			if _, inUse := c.pending[request.ID]; inUse || len(c.pending) >= c.maxPending {
				return false
			}
			c.pending[request.ID] = callState{}
			return true
		})
	} else if ok && request.Method == "notifications/cancelled" {
		c.markCancelled(request.Params)
	}
	select {
	case c.messages <- message:
		return true
	case <-c.closed:
		return false
	}
}

// markCancelled keeps a call from being answered. The client has forgotten its id, and some drop the connection if they see it again.
func (c *lineConn) markCancelled(params json.RawMessage) {
	var notice sdk.CancelledParams
	if json.Unmarshal(params, &notice) != nil {
		return
	}
	id, err := jsonrpc.MakeID(notice.RequestID)
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, underWay := c.pending[id]; underWay && err == nil {
		c.pending[id] = callState{cancelled: true}
	}
}

// await tries, under the lock, after each reply until it succeeds or the connection closes.
func (c *lineConn) await(try func() bool) {
	for {
		c.mu.Lock()
		done := try()
		c.mu.Unlock()
		if done {
			return
		}
		select {
		case <-c.answered:
		case <-c.closed:
			return
		}
	}
}

func (c *lineConn) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case message, ok := <-c.messages:
		if !ok {
			return nil, c.readErr
		}
		return message, nil
	case <-c.closed:
		return nil, io.EOF
	}
}

func (c *lineConn) Write(_ context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok {
		defer c.finish(response.ID)
		if c.stateOf(response.ID).cancelled {
			return nil
		}
	}
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return c.writeLine(outgoing(line))
}

func (c *lineConn) stateOf(id jsonrpc.ID) callState {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pending[id]
}

// finish frees a call's id, and wakes the reader if it waits for that.
func (c *lineConn) finish(id jsonrpc.ID) {
	c.mu.Lock()
	delete(c.pending, id)
	c.mu.Unlock()
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

func (c *lineConn) writeLine(line []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(line, '\n'))
	return err
}

func (c *lineConn) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *lineConn) SessionID() string { return "" }
