package app

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
)

// Listen listens on HOST:PORT. A port alone, or ":PORT", is on loopback: to be reached from elsewhere, name 0.0.0.0.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	var listener net.Listener
	if err == nil {
		listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(cmp.Or(host, "localhost"), port))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; give a free HOST:PORT, such as localhost:4000", err)
	}
	return listener, nil
}
