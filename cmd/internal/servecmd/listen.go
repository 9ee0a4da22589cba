package servecmd

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strconv"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
)

// reachArgs say how clients and browsers reach a server.
type reachArgs struct {
	PublicURL string  `json:"public_url" help:"Where clients reach the server, if that is not its address"`
	TLSCert   *string `json:"tls_cert" help:"Certificate file, to serve HTTPS"`
	TLSKey    *string `json:"tls_key" help:"The certificate's key file"`
}

// listen returns the listener, and the URL that clients are to be given.
func (args reachArgs) listen(ctx context.Context, a *app.App, at string) (_ net.Listener, endpoint string, err error) {
	if args.PublicURL != "" {
		if endpoint, err = publicEndpoint(args.PublicURL); err != nil {
			return nil, "", err
		}
	}
	secure, err := args.tlsConfig(a)
	if err != nil {
		return nil, "", err
	}
	listener, err := app.Listen(ctx, at)
	if err != nil {
		return nil, "", err
	}
	address, scheme := listener.Addr().(*net.TCPAddr), "http"
	if secure != nil {
		listener, scheme = tls.NewListener(listener, secure), "https"
	} else if !address.IP.IsLoopback() {
		a.Notef("Warning: tokens and sessions cross the network in the clear, unless a proxy in front adds TLS. --tls-cert and --tls-key serve HTTPS.")
	}
	if endpoint == "" {
		host, _, _ := net.SplitHostPort(at)
		if host == "" || address.IP.IsUnspecified() {
			host = "localhost"
		}
		endpoint = scheme + "://" + net.JoinHostPort(host, strconv.Itoa(address.Port)) + "/mcp"
	}
	return listener, endpoint, nil
}

func (args reachArgs) tlsConfig(a *app.App) (*tls.Config, error) {
	switch {
	case args.TLSCert == nil && args.TLSKey == nil:
		return nil, nil
	case args.TLSCert == nil || args.TLSKey == nil:
		return nil, errors.New("--tls-cert and --tls-key go together: give both")
	case *args.TLSCert == "" || *args.TLSKey == "":
		return nil, errors.New("--tls-cert or --tls-key is empty: name both files, or leave both out to serve plain HTTP")
	}
	chain, chainErr := a.ReadFile(*args.TLSCert)
	key, keyErr := a.ReadFile(*args.TLSKey)
	bom := []byte("\uFEFF") // Windows editors add it, and it hides the first block
	certificate, err := tls.X509KeyPair(bytes.TrimPrefix(chain, bom), bytes.TrimPrefix(key, bom))
	if err = cmp.Or(chainErr, keyErr, err); err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key take PEM files: %w", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}}, nil
}
