package clickuptest

import (
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/internal/each"
)

const tokenPath = "/v2/oauth/token"

func authRoutes() routes {
	return routes{
		"POST " + tokenPath: exchangeCode,
		"GET /v2/user":      getAuthorizedUser,
	}
}

// user is a person, in the form that most replies give.
type user struct {
	ID       int64      `json:"id"`
	Username nullString `json:"username"`
	Email    string     `json:"email"`
	Color    nullString `json:"color"`
	Initials string     `json:"initials,omitempty"`
	Picture  nullString `json:"profilePicture"`
}

func (s *Server) newUser(name, email string) *user {
	u := &user{ID: 81000000 + s.next("user"), Username: nullString(name), Email: email, Initials: initials(name)}
	if name == "" { // invited, and yet to join
		u.Initials = initials(email)
	} else {
		u.Color = "#7b68ee"
	}
	s.users = append(s.users, u)
	return u
}

func initials(name string) string {
	return string(each.Of(window(strings.Fields(name), 0, 2), func(word string) rune { return unicode.ToUpper([]rune(word)[0]) }))
}

func userID(u *user) int64 { return u.ID }

func bareToken(authorization string) string { return strings.TrimPrefix(authorization, "Bearer ") }

func (c *call) authenticate() {
	if c.authorization == "" {
		fail(http.StatusBadRequest, "OAUTH_017", "Authorization header required")
	}
	c.token = bareToken(c.authorization)
	c.user = c.tokens[c.token]
	personal := strings.HasPrefix(c.authorization, "pk_")
	switch {
	case personal && c.user == nil:
		fail(http.StatusUnauthorized, "OAUTH_025", "Token invalid")
	case c.user == nil, strings.HasPrefix(c.authorization, "Bearer pk_"):
		fail(http.StatusUnauthorized, "OAUTH_019", "Oauth token not found")
	}
}

func getAuthorizedUser(c *call) any {
	return keyed("user", struct {
		*user
		WeekStartDay      *int   `json:"week_start_day"`
		GlobalFontSupport bool   `json:"global_font_support"`
		Timezone          string `json:"timezone"`
	}{user: c.user, Timezone: c.zone.String()})
}

func exchangeCode(c *call) any {
	var grant struct {
		ClientID     string `json:"client_id"`
		ClientSecret string `json:"client_secret"`
		Code         string `json:"code"`
	}
	if form, err := url.ParseQuery(string(c.body)); err == nil && form.Has("client_id") {
		grant.ClientID, grant.ClientSecret, grant.Code = form.Get("client_id"), form.Get("client_secret"), form.Get("code")
	} else {
		unmarshal(c.body, &grant)
	}
	if grant.ClientID != OAuthClientID || grant.ClientSecret != OAuthClientSecret || grant.Code != OAuthCode {
		panic(refusal(http.StatusUnauthorized, "Client or code not found"))
	}
	return keyed("access_token", OAuthToken)
}
