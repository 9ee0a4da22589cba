package clickuptest

import (
	"cmp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

type keyResult struct {
	ID           string     `json:"id"`
	GoalID       string     `json:"goal_id"`
	GoalPrettyID string     `json:"goal_pretty_id"`
	WorkspaceID  string     `json:"workspace_id"`
	Name         string     `json:"name"`
	Type         string     `json:"type"`
	Unit         string     `json:"unit"`
	Creator      int64      `json:"creator"`
	Owner        *user      `json:"owner"`
	Owners       []*user    `json:"owners"`
	Created      millis     `json:"date_created"`
	Start        float64    `json:"steps_start"`
	End          float64    `json:"steps_end,string"`
	Current      float64    `json:"steps_current,string"`
	Percent      float64    `json:"percent_completed"`
	Completed    bool       `json:"completed"`
	TaskIDs      []string   `json:"task_ids"`
	ListIDs      []string   `json:"subcategory_ids"`
	LastAction   lastAction `json:"last_action"`
	goal         *goal
}

type goalAction struct {
	ID          string   `json:"id"`
	KeyResultID string   `json:"key_result_id"`
	UserID      int64    `json:"userid"`
	Note        string   `json:"note"`
	Modified    millis   `json:"date_modified"`
	Before      *float64 `json:"steps_before"`
	Taken       *float64 `json:"steps_taken"`
}

// lastAction repeats an entry of the goal's history, but with the date as a number.
type lastAction struct {
	goalAction
	Modified    int64    `json:"date_modified"`
	Current     *float64 `json:"steps_current"`
	WorkspaceID int64    `json:"workspace_id"`
}

// measure works out progress. An automatic key result counts its finished tasks.
func (c *call) measure(kr *keyResult) {
	if kr.Type == "automatic" {
		tasks := where(kr.goal.ws.tasks, func(t *task) bool {
			return !t.gone() && (slices.Contains(kr.TaskIDs, t.id) || slices.Contains(kr.ListIDs, t.list.id))
		})
		kr.Start, kr.End, kr.Current = 0, float64(len(tasks)), float64(count(tasks, func(t *task) bool { return t.status.finished() }))
	}
	kr.Percent = 0
	if kr.End != kr.Start {
		kr.Percent = min(max((kr.Current-kr.Start)/(kr.End-kr.Start), 0), 1)
	}
	kr.Completed = kr.Percent == 1
}

func (c *call) keyResult() *keyResult {
	_, kr := owned(c, "Key result", func(ws *workspace) *keyResult {
		all := slices.Concat(each.Of(ws.goals, func(g *goal) []*keyResult { return g.KeyResults })...)
		return find(all, func(kr *keyResult) bool { return kr.ID == c.params["result"] })
	})
	return kr
}

type keyResultBody struct {
	Name, Type, Unit, Note string
	Owners                 []integer
	Start                  optional[float64] `json:"steps_start"`
	End                    optional[float64] `json:"steps_end"`
	Current                *float64          `json:"steps_current"`
	TaskIDs                []string          `json:"task_ids"`
	ListIDs                []string          `json:"list_ids"`
}

func (c *call) recordAction(kr *keyResult, body keyResultBody) any {
	action := goalAction{ID: c.newUUID(), KeyResultID: kr.ID, UserID: c.user.ID, Note: body.Note, Modified: c.now}
	if body.Current != nil {
		action.Before, action.Taken = new(kr.Current), new(*body.Current-kr.Current)
		kr.Current = *body.Current
	}
	kr.LastAction = lastAction{action, int64(c.now), body.Current, atoi(kr.WorkspaceID)}
	kr.goal.History = slices.Insert(kr.goal.History, 0, action)
	c.measure(kr)
	return keyed("key_result", kr)
}

func createKeyResult(c *call) any {
	g, body := c.goal(), decode[keyResultBody](c)
	demandName("Key result", body.Name)
	demand(slices.Contains([]string{"number", "currency", "boolean", "percentage", "automatic"}, body.Type), "Key result type invalid")
	kr := &keyResult{
		ID: c.newUUID(), GoalID: g.ID, GoalPrettyID: g.PrettyID, WorkspaceID: g.TeamID, Name: body.Name, Type: body.Type,
		Unit: body.Unit, Creator: c.user.ID, Owners: g.ws.people(body.Owners), Created: c.now,
		Start: body.Start.value, End: body.End.value, Current: body.Start.value,
		TaskIDs: orEmpty(body.TaskIDs), ListIDs: orEmpty(body.ListIDs), goal: g,
	}
	g.KeyResults = append(g.KeyResults, kr)
	return c.recordAction(kr, keyResultBody{Note: "Created Key Result"})
}

func updateKeyResult(c *call) any {
	kr, body := c.keyResult(), decode[keyResultBody](c)
	kr.Name, kr.Unit = cmp.Or(body.Name, kr.Name), cmp.Or(body.Unit, kr.Unit)
	body.Start.apply(&kr.Start)
	body.End.apply(&kr.End)
	return c.recordAction(kr, body)
}

func deleteKeyResult(c *call) any {
	kr := c.keyResult()
	kr.goal.KeyResults = without(kr.goal.KeyResults, kr)
	return done{}
}
