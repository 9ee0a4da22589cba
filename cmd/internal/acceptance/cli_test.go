package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestACommandAndItsToolGiveTheSameRows(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rows := u.rows("space", "list")
	require.Equal(t, []string{"Engineering", "Marketing"}, column(rows, "name"))
	require.Equal(t, rows, u.agent().rows("clickup_space_list", nil))
}
