package match

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClosestOffersOnlyWhatIsNear(t *testing.T) {
	names := []string{"clickup_task_get", "clickup_task_list", "list_id", "name", "id", "description"}
	for query, want := range map[string]string{
		"clickup_task_gte": "clickup_task_get", "task_list": "clickup_task_list", "listId": "list_id", "naem": "name", "desc": "description",
		"zebra": "", "send_email": "", "clickup_invoice_pay": "", "x": "", "": "",
	} {
		got, ok := Closest(query, names)
		assert.Equal(t, want, got, query)
		assert.Equal(t, want != "", ok, query)
	}
}
