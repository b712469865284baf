package matrix

import "slices"

func mapSlice[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// intersect returns the sorted intersection of lists.
func intersect(lists [][]string) []string {
	seenIn := map[string]int{}
	var shared []string
	for i, list := range lists {
		for _, item := range list {
			if seenIn[item] != i {
				continue
			}
			if seenIn[item]++; i == len(lists)-1 {
				shared = append(shared, item)
			}
		}
	}
	slices.Sort(shared)
	return shared
}

func findRow[Row any](rows []*Row, matches func(*Row) bool) *Row {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return rows[i]
	}
	return nil
}
