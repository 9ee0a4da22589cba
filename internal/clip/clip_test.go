package clip

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALongInputIsShortenedInEachOfItsForms(t *testing.T) {
	input := strings.Repeat("Zé \"z\"\n", 500) + "end"
	for _, message := range []string{
		fmt.Sprintf("no list matches %q; choose from: A", input),
		fmt.Sprintf("no list matches %q; choose from: A", strings.ToUpper(input)),
		fmt.Sprintf("GET /task/%s: %s; choose from: A", url.PathEscape(input), input),
	} {
		got := Input(message, []string{"short", " " + input})
		assert.Less(t, len(got), 300, got)
		assert.True(t, strings.HasSuffix(got, "; choose from: A"), got)
	}
}

func TestAMessageWithShortInputsStaysWhole(t *testing.T) {
	message := `no list matches "a"; choose from: ` + strings.Repeat("Sprint, ", 100) + `or say "b", 5" tall`
	assert.Equal(t, message, Input(message, []string{"a"}))
}

func TestToKeepsBothEnds(t *testing.T) {
	assert.Equal(t, "ab … yz", To("abcdefghxyz", 7))
	assert.Equal(t, "abcdefg", To("abcdefg", 7))
}
