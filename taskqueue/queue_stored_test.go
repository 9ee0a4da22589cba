package taskqueue

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Released programs have stored records with all of these keys, and may share a ledger with this one.
func TestStoredRecordsKeepTheirJSON(t *testing.T) {
	const (
		at      = `"2027-01-15T09:30:00Z"`
		state   = `{"ID":"todo","Name":"Todo","Category":"todo"}`
		version = `{"id":"t1","u":2,"c":1,"p":3,"s":"todo","k":"todo","by":"ada","labels":["api"],"assignees":["bob"],"ai":["bob"],` +
			`"blockers":["t2"],"placeholder":true,"approval":true,"gone":true,"elsewhere":true}`
		pass = `{"number":7,"shelf":1,"pages":2,"cursor":"next","started":` + at + `,"touched":` + at + `}`
	)
	for stored, value := range map[string]any{
		`{"task":{"ID":"t1","Key":"T1","Title":"Sweep","State":` + state + `},"list":"queue","group":"list/w/queue","last":` + version +
			`,"phase":"releasing","since":` + at + `,"deadline":` + at + `,"note":"why","claim":"c2","granted":["c2","c1"],` +
			`"holder":{"ID":"ada","Name":"Ada","Email":"ada@example.com","AI":true},"agent":"alpha","lease":60,` +
			`"watermark":5,"working":"doing","prior":"todo","added":"ada","assigned":true,"in_place":true,"tainted":` + at + `,"loose":` + at +
			`,"attempts":2,"grants":1,"not_before":` + at + `,"lagging":true,"completed":true,` +
			`"job":{"state":"todo","waits":true,"unassign":"ada","comment":"words","text":"sum","marker":"(claim x)","claimed":true,"forced":true,` +
			`"at_once":true,"uncounted":true,"park":"why","actor":"ada","from":4,"from_state":"doing","runner":"r","commented":true,"writing":true,"wrote":true},` +
			`"ended":{"phase":"finishing","claim":"c1","text":"sum","state":` + state + `,"updated":3,"unassigned":"ada","superseded":"why"},"saved":"sum"}`: &entry{},

		`{"done":` + pass + `,"draft":` + pass + `,"taken":` + at + `,"read":{"t1":` + version + `}}`: &listing{},

		`{"edition":7,"tasks":[` + version + `]}`: &listingPage{},
		`{"task":"t1","claim":"c1"}`:              &replay{},
		`{"per_minute":100,"booked":` + at + `}`:  &budget{},
	} {
		require.NoError(t, json.Unmarshal([]byte(stored), value))
		again, err := json.Marshal(value)
		require.NoError(t, err)
		assert.Equal(t, stored, string(again))
	}
}
