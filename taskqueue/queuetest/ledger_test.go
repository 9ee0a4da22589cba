package queuetest_test

import (
	"testing"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
)

func TestMemoryLedger(t *testing.T) {
	queuetest.RunLedger(t, func(*testing.T) (a, b taskqueue.Ledger) {
		ledger := &taskqueue.MemoryLedger{}
		return ledger, ledger
	})
}
