package kongtool

import (
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"
)

// single is a flag with one value. Kong would let a second one silently replace the first.
type single struct{ given []string }

func (s *single) Decode(ctx *kong.DecodeContext) error {
	value, err := popValue(ctx)
	if err != nil {
		return err
	}
	return s.set(value)
}

func (s *single) set(value string) error {
	if s.given != nil {
		return errors.New("can be given only once")
	}
	s.given = []string{value}
	return nil
}

// repeated is a flag that is given once for each value, and never split at commas.
type repeated []string

func (r *repeated) Decode(ctx *kong.DecodeContext) error {
	value, err := popValue(ctx)
	*r = append(*r, value)
	return err
}

// toggle takes --billable, --billable=false and --billable false.
type toggle struct{ single }

func (*toggle) IsBool() bool { return true }

func (t *toggle) Decode(ctx *kong.DecodeContext) error {
	if next := ctx.Scan.Peek(); next.Type == kong.FlagValueToken || next.Value == "true" || next.Value == "false" {
		return t.set(ctx.Scan.Pop().String())
	}
	return t.set("true")
}

// popValue lets a value start with a hyphen, but one that spells a flag means that the real value was forgotten.
func popValue(ctx *kong.DecodeContext) (string, error) {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return "", errors.New("needs a value")
	}
	name, hyphenated := strings.CutPrefix(token.String(), "--")
	spellsFlag := hyphenated && name != "" && name[0] != '-' && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz-") == ""
	if spellsFlag && token.Type == kong.UntypedToken {
		return "", fmt.Errorf("needs a value; if that is %s, join the two with =", token)
	}
	return token.String(), nil
}
