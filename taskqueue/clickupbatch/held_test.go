package clickupbatch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
)

func TestALastingPlanLetsGoOnlyOfItsOwnTasks(t *testing.T) {
	for _, mishap := range mishaps {
		for at := 1; at <= familyWrites; at++ {
			inWorld(t, func(t *testing.T, w world) {
				create := func(p *process, rows ...clickupbatch.NewTask) error {
					for i := range rows {
						rows[i].Identity = rows[i].Ref
					}
					_, err := p.Batches().Create(t.Context(), w.plan("", rows...))
					return err
				}
				require.Error(t, create(w.startWith(mishap, at), family()...))

				require.NoError(t, create(w.start(), row("alone", "")))
				require.NoError(t, create(w.start(), row("first", ""), row("second", "", "first")))
				assert.Subset(t, []string{"alone", "first", "api", "test"}, w.claimable(), "%s at %d", mishap, at)

				require.NoError(t, create(w.start(), append([]clickupbatch.NewTask{row("added", "")}, family()...)...))
				assert.ElementsMatch(t, []string{"alone", "first", "added", "api", "test", "test"}, w.claimable(), "%s at %d", mishap, at)
			})
		}
	}
}
