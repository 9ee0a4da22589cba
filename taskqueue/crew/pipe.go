package crew

import (
	"io"
	"os"
	"sync/atomic"
	"time"
)

// drainTime is how long a pipe gets to end once its command's process group is gone.
const drainTime = 100 * time.Millisecond

// pipe carries one of a command's outputs. The pipes of os/exec will not do: they drop
// what is still unread after a while, and a terminal or a pager can stall for any time.
type pipe struct {
	in, out *os.File
	to      io.Writer
	writing atomic.Bool
	ended   chan struct{}
}

func newPipe(to io.Writer) (*pipe, error) {
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p := &pipe{in: in, out: out, to: to, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		_, _ = io.Copy(p, out) // it fails when close gives up on it
	}()
	return p, nil
}

func (p *pipe) Write(data []byte) (int, error) {
	p.writing.Store(true)
	defer p.writing.Store(false)
	return p.to.Write(data)
}

// close passes on all that was written. It does not wait for a process that has left the group and holds the pipe open.
func (p *pipe) close() {
	_ = p.in.Close() // as a rule it is closed already
	for idle := 0; idle < 2; {
		select {
		case <-p.ended:
			_ = p.out.Close()
			return
		case <-time.After(drainTime):
			if !p.writing.Load() {
				idle++
			}
		}
	}
	_ = p.out.Close()
	<-p.ended
}
