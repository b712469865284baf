package output

import (
	"context"
	"fmt"
	"path/filepath"

	"tfwheel/pipeline/publish"
	"tfwheel/pipeline/schedule"
)

// PublishOutcomes releases the wheels of the successful outcomes, using the empty directory scratch.
// It returns nil if there are none. One release for a matrix stays a draft until every cell has succeeded.
func PublishOutcomes(ctx context.Context, outcomes []schedule.Outcome, scratch string, options publish.Options) (*publish.Result, error) {
	successCount := 0
	for _, outcome := range outcomes {
		if outcome.Info.Err() != nil {
			continue
		}
		successCount++
		if err := outcome.Files.Export(ctx, filepath.Join(scratch, outcome.Info.Cell)); err != nil {
			return nil, err
		}
	}
	if successCount == 0 {
		return nil, nil
	}
	options.Draft = options.Draft || options.Tag != "" && successCount < len(outcomes)
	result, err := publish.Publish(ctx, scratch, options)
	if err != nil {
		return nil, fmt.Errorf("the wheels are built and cached, but publishing failed: %w", err)
	}
	return &result, nil
}
