package parallel

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func TestMapPreservesOrderAndLimitsConcurrency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		results, err := Map([]int{3, 2, 2}, 2, func(seconds int) (string, error) {
			time.Sleep(time.Duration(seconds) * time.Second)
			return strconv.Itoa(seconds), nil
		})
		if elapsed := time.Since(started); err != nil || !slices.Equal(results, []string{"3", "2", "2"}) || elapsed != 4*time.Second {
			t.Errorf("got %q and error %v after %v, expected the input order after 4s", results, err, elapsed)
		}
	})
}

func TestMapStopsAndReturnsTheErrorOfTheFirstItem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results, err := Map([]int{2, 1, 3, 4, 5, 6}, 2, func(seconds int) (called bool, err error) {
			time.Sleep(time.Duration(seconds) * time.Second)
			return true, fmt.Errorf("item %d", seconds)
		})
		if fmt.Sprint(err) != "item 2" || results[5] {
			t.Errorf("got error %v and calls %v, expected the error of item 2 and no call for the last item", err, results)
		}
	})
}
