package clickup

import (
	"context"
	"net/url"
)

// OAuthService lets an app act for the people who authorize it.
type OAuthService struct{ c *Client }

// AuthorizeURL returns the page on which a person authorizes an app. ClickUp then
// sends them to redirectURI with a code, and with state for the app to check.
func (OAuthService) AuthorizeURL(clientID, redirectURI, state string) string {
	return "https://app.clickup.com/api?" + url.Values{"client_id": {clientID}, "redirect_uri": {redirectURI}, "state": {state}}.Encode()
}

// OAuthCode is an authorization code with the app that it was given to.
type OAuthCode struct {
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	Code         string `json:"code"`
}

// Exchange trades a code for an access token, to use as [Config.Token].
// The client that makes this call needs no token of its own.
//
// ClickUp operation: GetAccessToken.
func (s OAuthService) Exchange(ctx context.Context, code OAuthCode) (string, error) {
	r := s.c.post("/v2/oauth/token").needs("client_id", code.ClientID).needs("client_secret", code.ClientSecret).needs("code", code.Code)
	r.anonymous, r.secret = true, code.ClientSecret
	return fetch[string](ctx, r.body(code).under("access_token"))
}
