package sleep_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/sleep"
)

func TestForEndsWithTheTimeOrTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()

		assert.NoError(t, sleep.For(ctx, time.Second))
		assert.Equal(t, time.Second, time.Since(start))

		assert.ErrorIs(t, sleep.For(ctx, time.Hour), context.DeadlineExceeded)
		assert.Equal(t, time.Minute, time.Since(start))

		assert.ErrorIs(t, sleep.For(ctx, 0), context.DeadlineExceeded)
	})
}
