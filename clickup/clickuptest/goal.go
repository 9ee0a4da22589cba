package clickuptest

import (
	"cmp"

	"github.com/clickcrew/clickcrew/internal/each"
)

func goalRoutes() routes {
	return routes{
		"GET /v2/team/{team}/goal":        getGoals,
		"POST /v2/team/{team}/goal":       createGoal,
		"GET /v2/goal/{goal}":             func(c *call) any { return c.goalReply(c.goal()) },
		"PUT /v2/goal/{goal}":             updateGoal,
		"DELETE /v2/goal/{goal}":          deleteGoal,
		"POST /v2/goal/{goal}/key_result": createKeyResult,
		"PUT /v2/key_result/{result}":     updateKeyResult,
		"DELETE /v2/key_result/{result}":  deleteKeyResult,
	}
}

type goal struct {
	ID             string       `json:"id"`
	PrettyID       string       `json:"pretty_id"`
	Name           string       `json:"name"`
	TeamID         string       `json:"team_id"`
	Creator        int64        `json:"creator"`
	Color          nullString   `json:"color"`
	Created        millis       `json:"date_created"`
	Updated        millis       `json:"date_updated"`
	Start          millis       `json:"start_date"`
	Due            millis       `json:"due_date"`
	Description    string       `json:"description"`
	Private        bool         `json:"private"`
	Archived       bool         `json:"archived"`
	MultipleOwners bool         `json:"multiple_owners"`
	EditorToken    string       `json:"editor_token"`
	YDoc           nullString   `json:"ydoc"`
	FolderID       nullString   `json:"folder_id"`
	FolderName     nullString   `json:"folder_name"`
	Members        [0]user      `json:"members"`
	GroupMembers   [0]group     `json:"group_members"`
	Owners         []*user      `json:"owners"`
	KeyResults     []*keyResult `json:"key_results,omitzero"`
	KeyResultCount int          `json:"key_result_count"`
	Percent        float64      `json:"percent_completed"` // a fraction, despite its name
	History        []goalAction `json:"history,omitzero"`
	URL            string       `json:"pretty_url"`
	ws             *workspace
}

func (c *call) goal() *goal {
	_, g := owned(c, "Goal", func(ws *workspace) *goal {
		return find(ws.goals, func(g *goal) bool { return g.ID == c.params["goal"] })
	})
	return g
}

// measured brings the goal's progress up to date with its key results.
func (c *call) measured(g *goal) *goal {
	g.KeyResultCount, g.Percent, g.Private = len(g.KeyResults), 0, g.ws.private[g.ID]
	sum := 0.0
	for _, kr := range g.KeyResults {
		c.measure(kr)
		sum += kr.Percent
		g.Percent = sum / float64(len(g.KeyResults))
	}
	return g
}

func (c *call) goalReply(g *goal) any { return keyed("goal", c.measured(g)) }

func getGoals(c *call) any {
	goals := where(c.workspace().goals, func(g *goal) bool { return c.measured(g).Percent < 1 || c.flag("include_completed") })
	return struct {
		Goals   []goal  `json:"goals"`
		Folders [0]done `json:"folders"`
	}{Goals: each.Of(goals, func(g *goal) goal {
		row := *g
		row.KeyResults, row.History = nil, nil
		return row
	})}
}

type goalBody struct {
	Name           string
	Color          nullString
	Description    optional[string]
	Due            optional[millis] `json:"due_date"`
	MultipleOwners bool             `json:"multiple_owners"`
	Owners         []integer
	AddOwners      []integer `json:"add_owners"`
	RemOwners      []integer `json:"rem_owners"`
}

func createGoal(c *call) any {
	ws, body := c.workspace(), decode[goalBody](c)
	demandName("Goal", body.Name)
	owners, number := ws.people(body.Owners), itoa(c.next("goal"))
	g := &goal{
		ID: "90a10000-0000-4000-8000-" + itoa(100000000000+atoi(number)), PrettyID: number, Name: body.Name, TeamID: ws.id,
		Creator: c.user.ID, Color: body.Color, Created: c.now, Updated: c.now, Due: body.Due.value,
		Description: body.Description.value, MultipleOwners: body.MultipleOwners, EditorToken: "goal:" + number, Owners: owners,
		KeyResults: []*keyResult{}, History: []goalAction{}, URL: "https://app.clickup.com/" + ws.id + "/goals/" + number, ws: ws,
	}
	ws.goals = append(ws.goals, g)
	return c.goalReply(g)
}

func updateGoal(c *call) any {
	g, body := c.goal(), decode[goalBody](c)
	g.Owners = g.ws.changePeople(g.Owners, delta[integer]{body.AddOwners, body.RemOwners})
	g.Name, g.Color, g.Updated = cmp.Or(body.Name, g.Name), cmp.Or(body.Color, g.Color), c.now
	body.Description.apply(&g.Description)
	body.Due.apply(&g.Due)
	return c.goalReply(g)
}

func deleteGoal(c *call) any {
	g := c.goal()
	g.ws.goals = without(g.ws.goals, g)
	return done{}
}
