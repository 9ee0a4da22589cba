package clickuptest_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// These are the ways in which ClickUp misleads a program that keeps a copy of it.

func listedIDs(t *testing.T, s *Server, query string) (ids []string) {
	_, body := s.Do(Token, "GET", "/v2/team/"+WorkspaceID+"/task?order_by=updated&list_ids[]="+InfraListID+query, "")
	var reply struct{ Tasks []struct{ ID string } }
	require.NoError(t, json.Unmarshal(body, &reply))
	for _, task := range reply.Tasks {
		ids = append(ids, task.ID)
	}
	return ids
}

func TestPageNumbersSkipATaskWhenAnotherIsDeleted(t *testing.T) {
	s, future := New(), time.Now().Add(time.Hour)
	tasks := make([]Task, 150)
	for i := range tasks {
		tasks[i] = Task{Name: "t", Updated: future.Add(-time.Duration(i) * time.Second)}
	}
	ids := s.AddTasks(InfraListID, tasks...)
	require.Equal(t, ids[:100], listedIDs(t, s, ""), "dates in the future come first")

	s.Do(Token, "DELETE", "/v2/task/"+ids[0], "")
	assert.NotContains(t, listedIDs(t, s, "&page=1"), ids[100])
	between := fmt.Sprintf("&date_updated_lt=%d&date_updated_gt=%d", tasks[99].Updated.UnixMilli(), tasks[102].Updated.UnixMilli())
	assert.Equal(t, ids[100:103], listedIDs(t, s, between), "a timestamp finds it, and also one that is not newer")
	assert.Equal(t, []string{ids[102], ids[101], ids[100]}, listedIDs(t, s, between+"&reverse=true"))
}

func TestAPageCanChangeWithoutItsDoc(t *testing.T) {
	s, doc := New(), "/v3/workspaces/"+WorkspaceID+"/docs/"+DocID
	get := func(path string) string {
		_, body := s.Do(Token, "GET", path, "")
		return string(body)
	}
	before := get(doc)
	s.SetFeature(PagesUpdateDocs, false)
	s.Do(Token, "PUT", doc+"/pages/"+PageID, `{"content":"new"}`)
	assert.Equal(t, before, get(doc))

	s.SetFeature(PagesUpdateDocs, true)
	s.Do(Token, "PUT", doc+"/pages/"+PageID, `{"content":"newer"}`)
	assert.NotEqual(t, before, get(doc))
}
