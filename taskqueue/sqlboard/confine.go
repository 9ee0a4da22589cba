package sqlboard

import "github.com/clickcrew/clickcrew/taskqueue"

// Confine implements [taskqueue.Confiner].
func (b *board) Confine(listIDs []string) (taskqueue.Board, error) {
	policy, err := b.policy.Confined(listIDs)
	if err != nil {
		return nil, err
	}
	confined := *b
	confined.policy = policy
	return &confined, nil
}
