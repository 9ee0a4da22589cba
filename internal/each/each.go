// Package each converts slices item by item.
package each

// Of returns what convert makes of each item. The result is never nil, so JSON shows an empty one as [].
func Of[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
