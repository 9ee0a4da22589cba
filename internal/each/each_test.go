package each_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/each"
)

func TestOfKeepsTheOrderAndIsNeverNil(t *testing.T) {
	assert.Equal(t, []string{"2", "1"}, each.Of([]int{2, 1}, strconv.Itoa))
	assert.Equal(t, []string{}, each.Of(nil, strconv.Itoa))
}
