package batch

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Digest sums up values that can be written as JSON, in few enough bytes for an index.
func Digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // callers pass only plain data
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Lasting reports whether the rows have identities, which outlast any request.
func Lasting(nodes []Node) bool {
	return slices.ContainsFunc(nodes, func(node Node) bool { return node.Identity != "" })
}

// Identities returns what each row is remembered by: its Identity, or else all that it says, of which content gives the rest.
// Rows that say the same are told apart by their order.
func Identities(nodes []Node, requestID string, content func(row int) any, problems *taskqueue.RowErrors) ([]string, error) {
	lasting := Lasting(nodes)
	if lasting && requestID != "" {
		return nil, taskqueue.Invalidf("rows with an identity take no request id: leave it out")
	}
	identities, rows := make([]string, len(nodes)), make(map[string][]int, len(nodes))
	for i, node := range nodes {
		identity := node.Identity
		switch {
		case lasting && identity == "":
			problems.Add(i, node.Place, taskqueue.Invalidf("it has no identity, though other rows have"))
		case lasting && rows[identity] != nil:
			first := rows[identity][0]
			problems.Add(i, node.Place, taskqueue.Invalidf("it has the same identity as %s", place(nodes[first].RowName, first)))
		case !lasting && node.Fingerprint != "":
			identity = node.Ref + "/" + node.Fingerprint
		case !lasting:
			identity = Digest(node.Ref, node.Parent, node.BlockedBy, content(i))
		}
		identities[i] = Digest(identity, len(rows[identity]))
		rows[identity] = append(rows[identity], i)
	}
	return identities, nil
}

// Reused is the error for a request id whose earlier call wrote something that this one does not ask for.
func Reused(requestID string) error {
	return taskqueue.Invalidf("the request id %q was used for another batch: to finish that one, repeat its list and the rows that it did exactly as they were; for a new one, use a new id", requestID)
}
