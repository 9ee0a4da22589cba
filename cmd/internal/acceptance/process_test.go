//go:build unix

package acceptance

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestAClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	u := withManyTasks(newUser(t), 150)
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()

	var stderr strings.Builder
	list := u.binary("task", "list", "--list", clickuptest.InfraListID, "--all", "--output", "csv")
	list.Stdout, list.Stderr = writer, &stderr
	require.NoError(t, list.Run())
	require.Empty(t, stderr.String())
}

func TestAFullDiskIsAnError(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("needs /dev/full")
	}
	defer full.Close()
	u := newUser(t)
	for _, args := range [][]string{{"space", "list"}, {"space", "list", "--output", "csv"}, {"space", "list", "--jq", "."}, {"status"}, {"board", "export"}} {
		var stderr strings.Builder
		cmd := u.binary(args...)
		cmd.Stdout, cmd.Stderr = full, &stderr
		require.EqualError(t, cmd.Run(), "exit status 1", args)
		require.Contains(t, stderr.String(), "no space left on device", args)
	}
}

func TestCtrlCDuringAWriteSaysThatItMayHaveLanded(t *testing.T) {
	t.Parallel()
	arrived, ended := make(chan struct{}), make(chan struct{})
	defer close(ended)
	u := newUserOf(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		close(arrived)
		<-ended
	}))
	var stderr strings.Builder
	create := u.binary("task", "create", "--list", clickuptest.SprintListID, "--name", "x")
	create.Stderr = &stderr
	require.NoError(t, create.Start())
	<-arrived
	require.NoError(t, create.Process.Signal(os.Interrupt))
	require.EqualError(t, create.Wait(), "exit status 130")
	require.Contains(t, stderr.String(), "outcome is unknown")
}
