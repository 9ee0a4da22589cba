package queuetest_test

import "testing"

// It is apart from the example, which the documentation shows whole only if its file has no test.
func TestTheExamplesBoardPasses(t *testing.T) { checkNotebook(t) }
