// Package parallel applies a function to the items of a slice concurrently.
package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// Map returns the result of convert for each of items, with at most maxConcurrency calls at a time. It starts the
// calls in order and stops after an error, so the returned error is always that of the first item that fails.
func Map[Item, Result any](items []Item, maxConcurrency int, convert func(Item) (Result, error)) ([]Result, error) {
	results, errs := make([]Result, len(items)), make([]error, len(items))
	group, ctx := errgroup.WithContext(context.Background())
	group.SetLimit(maxConcurrency)
	for index := 0; index < len(items) && ctx.Err() == nil; index++ {
		group.Go(func() error {
			results[index], errs[index] = convert(items[index])
			return errs[index]
		})
	}
	_ = group.Wait() // its error is the first in time, not in order
	return results, cmp.Or(errs...)
}
