package index

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"tfwheel/matrix"
	"tfwheel/pipeline/errcode"
)

const maxParallelFiles = 16

// collector collects the entries of a directory or a repository.
type collector struct {
	rules *matrix.Rules

	entries  []Entry
	warnings []string
}

// skipError excludes one wheel from the index. Any other error aborts indexing.
type skipError struct{ error }

// collectEntries calls describe for each index of names in parallel, and preserves their order.
func (c *collector) collectEntries(ctx context.Context, names []string, describe func(ctx context.Context, index int) (Entry, error)) error {
	entries, skipReasons := make([]Entry, len(names)), make([]error, len(names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxParallelFiles)
	for index := range names {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			entries[index], err = describe(ctx, index)
			if reason, ok := errors.AsType[skipError](err); ok {
				skipReasons[index] = reason
				return nil
			}
			if err == nil {
				skipReasons[index] = entries[index].validate()
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for index, reason := range skipReasons {
		if reason == nil {
			c.entries = append(c.entries, entries[index])
		} else {
			c.warnings = append(c.warnings, sanitizeText(fmt.Sprintf("skipped %s: %v", names[index], reason)))
		}
	}
	return nil
}

func (c *collector) newNoWheelsError(source string) error {
	message := source + " contains no TensorFlow wheel to index: build one with `tfwheel build-wheel`"
	return errcode.Invalidf("%s", strings.Join(append([]string{message}, c.warnings...), "\n  "))
}

// sanitizeText replaces non-printable characters, so that untrusted text cannot inject terminal escape sequences.
func sanitizeText(text string) string {
	return strings.Map(func(char rune) rune {
		if !unicode.IsPrint(char) {
			return ' '
		}
		return char
	}, text)
}
