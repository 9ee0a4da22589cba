package main

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheFirstTokenWorksOnEveryRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board.db")
	var printed strings.Builder
	for _, key := range []string{"AQ-1", "AQ-2"} {
		require.NoError(t, run(t.Context(), &printed, path, func(service http.Handler) error {
			call := func(authorization, params string) *httptest.ResponseRecorder {
				r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":`+params+`}`))
				r.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}}
				w := httptest.NewRecorder()
				service.ServeHTTP(w, r)
				return w
			}
			bearer := strings.TrimSpace(strings.TrimPrefix(printed.String(), "Authorization:"))
			require.Contains(t, call(bearer, `{"name":"create_task","arguments":{"list":"AQ","title":"Hello"}}`).Body.String(), key)
			require.Contains(t, call(bearer, `{"name":"update_wiki_page"}`).Body.String(), "may not change")
			require.Equal(t, http.StatusUnauthorized, call("", `{"name":"whoami"}`).Code)
			return nil
		}))
	}
}
