// Package publish publishes artifacts as GitHub releases.
package publish

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/github"
)

// Options select the repository and the kind of release.
type Options struct {
	Repo  string // "owner/name" or a URL, on github.com or an Enterprise server
	Token string
	Tag   string // one release for all artifacts; empty for one release per artifact

	DryRun     bool // modify nothing; without a token, send no request either
	Draft      bool
	Prerelease bool

	Log io.Writer // progress; may be nil

	adjustDelay func(time.Duration) time.Duration // see github.Options
}

// maxPasses limits the repetitions that concurrent modifications by other jobs can cause.
const maxPasses = 5

var errConcurrentChange = errors.New("the release was concurrently published, replaced or deleted")

// publisher reconciles a repository with its targets. It stores no state between runs: each step
// starts from the state on GitHub, so a second run completes an interrupted one.
type publisher struct {
	client  *github.Client
	options Options
	targets []*target
}

// Publish releases every artifact at or below directory. A release remains a draft until all its
// assets are verified. The error has the code errcode.InvalidRequest only if nothing was modified.
func Publish(ctx context.Context, directory string, options Options) (Result, error) {
	client, err := newClient(options)
	if err != nil {
		return Result{}, err
	}
	defer client.Close()
	targets, err := planTargets(directory, options.Tag)
	if err != nil {
		return Result{}, err
	}
	p := &publisher{client, options, targets}
	switch err := p.reconcileTargets(ctx); {
	case err == nil:
		return p.buildResult(listFailedBuilds(directory)), nil
	case !client.MayHaveModified():
		return Result{}, err
	case errcode.Of(err) == errcode.InvalidRequest:
		return Result{}, errcode.Errorf(errcode.Failed, "%w", err)
	default:
		return Result{}, fmt.Errorf("%w; run the same command again to finish", err)
	}
}

func (p *publisher) reconcileTargets(ctx context.Context) error {
	if !p.client.HasToken() {
		p.client.Log.Print("no token is set, so existing releases are not checked")
		return p.compareAssets(ctx)
	}
	if err := p.client.CheckWritable(ctx, false); err != nil {
		return err
	}
	err := p.runPass(ctx)
	for passCount := 1; errors.Is(err, errConcurrentChange) && passCount < maxPasses; passCount++ {
		p.client.Log.Printf("%v; retrying", err)
		err = p.runPass(ctx)
	}
	return err
}

func (p *publisher) runPass(ctx context.Context) error {
	steps := []func(context.Context) error{p.findReleases, p.compareAssets}
	if !p.options.DryRun {
		steps = append(steps, p.createDrafts, p.uploadArtifacts, p.verifyReleases, p.finalizeReleases)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (t *target) newConcurrentChangeError() error {
	return fmt.Errorf("%s: %w", t.tag, errConcurrentChange)
}

// wrapNotFound treats status 404 for a release that existed as a concurrent change.
func (t *target) wrapNotFound(err error) error {
	if github.HasStatus(err, http.StatusNotFound) {
		return fmt.Errorf("%w (%w)", t.newConcurrentChangeError(), err)
	}
	return err
}
