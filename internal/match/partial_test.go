package match

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPartNeverSplitsANumber(t *testing.T) {
	for _, c := range []struct {
		name, part string
		want       bool
	}{
		{"Sprint 12", "Sprint 1", false}, {"Sprint 12", "2", false}, {"Release 1.2.3", "Release 1.2", false},
		{"Release 1.2", "Release 1.", false}, {"Top 1,000", "000", false},
		{"Sprint 12", "12", true}, {"Sprint 12", "Sprint", true}, {"Sprint 1 (May)", "Sprint 1", true},
		{"Sprint 1. Setup", "Sprint 1", true}, {"12 of 1", "1", true}, {"P1", "1", true},
	} {
		_, err := Strings("list", []string{c.name}).Find(c.part)
		assert.Equal(t, c.want, err == nil, "%q in %q", c.part, c.name)
	}
}

func TestChooseTellsOnceWhatAPartMeant(t *testing.T) {
	var notes []string
	ctx := OnPartial(t.Context(), func(note string) { notes = append(notes, note) })
	people := People("person", []string{"Sam Chen"}, func(name string) (string, string, string) { return "7", name, "sam@example.com" })
	for _, query := range []string{"sam chen", "@Sam Chen", "7", "SAM@example.com", "@Sam", "Sam"} {
		_, err := people.Choose(ctx, query)
		assert.NoError(t, err, query)
	}
	assert.Equal(t, []string{`Took "Sam" to mean the person "Sam Chen <sam@example.com>".`}, notes)
}
