package taskqueue

import "slices"

// Deadlocks returns the cycles of tasks, on a page from [Scheduler.Waiting], that wait for each other.
// In each, a task waits for the next and the last for the first, so none is claimed until a person takes a blocker out.
func (p TaskPage) Deadlocks() (cycles [][]TaskRef) {
	tasks := make(map[string]Task, len(p.Tasks))
	for _, task := range p.Tasks {
		tasks[task.ID] = task
	}
	visited := map[string]bool{}
	for _, task := range p.Tasks {
		var path []TaskRef
		for task.ID != "" && !visited[task.ID] {
			visited[task.ID], path = true, append(path, task.Ref())
			next := tasks[task.Why.Task.ID]
			// Of an ancestor's several blockers, the one that its Why names may not be the one that holds its subtasks.
			if task.Why.Cause == CauseAncestor && (task.Why.AncestorCause != CauseBlocked || next.Why.More > 0) {
				next = Task{}
			}
			task = next
		}
		if i := slices.IndexFunc(path, func(ref TaskRef) bool { return ref.ID == task.ID }); i >= 0 {
			cycles = append(cycles, path[i:])
		}
	}
	return cycles
}
