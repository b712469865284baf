package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"tfwheel/pipeline/github"
)

// A new draft can be missing from the list of releases for several seconds.
const (
	listPollInterval = 2 * time.Second
	maxListPolls     = 10
)

// findReleases sets the release of each target.
func (p *publisher) findReleases(ctx context.Context) error {
	_, err := p.refreshReleases(ctx)
	return err
}

// refreshReleases is findReleases, and reports whether GitHub's list includes all known drafts.
func (p *publisher) refreshReleases(ctx context.Context) (upToDate bool, err error) {
	releases, _, err := p.client.ListReleases(ctx)
	if err != nil {
		return false, err
	}
	slices.SortFunc(releases, compareIDs)
	releases = slices.CompactFunc(releases, func(a, b *github.Release) bool { return a.ID == b.ID })
	upToDate = true
	for _, t := range p.targets {
		candidates := slices.DeleteFunc(slices.Clone(releases), func(release *github.Release) bool { return release.TagName != t.tag })
		if t.release != nil && !slices.ContainsFunc(candidates, func(release *github.Release) bool { return release.ID == t.release.ID }) {
			unlisted, err := p.client.FindRelease(ctx, t.release.ID)
			if err != nil {
				return false, err
			}
			if unlisted != nil && unlisted.TagName == t.tag {
				candidates, upToDate = append(candidates, unlisted), upToDate && !unlisted.Draft
			}
		}
		if err := p.selectRelease(ctx, t, candidates); err != nil {
			return false, err
		}
	}
	return upToDate, nil
}

func compareIDs(a, b *github.Release) int { return cmp.Compare(a.ID, b.ID) }

// selectRelease selects the published release, or else the oldest draft. Drafts can share a tag, so
// jobs that start concurrently each create one, and all of them must select the same.
func (p *publisher) selectRelease(ctx context.Context, t *target, candidates []*github.Release) (err error) {
	if index := slices.IndexFunc(candidates, func(release *github.Release) bool { return !release.Draft }); index >= 0 {
		t.release = candidates[index]
	} else if t.release, err = p.client.FindPublishedRelease(ctx, t.tag); err != nil {
		return err
	}
	if t.release == nil && len(candidates) > 0 {
		t.release = slices.MinFunc(candidates, compareIDs)
	}
	t.duplicateDrafts = slices.DeleteFunc(candidates, func(release *github.Release) bool {
		return release.ID == t.release.ID || !release.Draft || !hasOnlyGeneratedNotes(release.GetBody())
	})
	return nil
}

// createDrafts creates the missing releases, and then polls for an older draft of a concurrent job.
func (p *publisher) createDrafts(ctx context.Context) error {
	created := false
	for _, t := range p.targets {
		if t.release == nil {
			created = true
			if err := p.createDraft(ctx, t); err != nil {
				return err
			}
		}
	}
	if !created {
		return nil
	}
	for range maxListPolls {
		upToDate, err := p.refreshReleases(ctx)
		if err != nil {
			return err
		}
		if upToDate {
			break
		}
		if err := p.client.Sleep(ctx, listPollInterval); err != nil {
			return err
		}
	}
	if index := slices.IndexFunc(p.targets, func(t *target) bool { return t.release == nil }); index >= 0 {
		return p.targets[index].newConcurrentChangeError()
	}
	return nil
}

func (p *publisher) createDraft(ctx context.Context, t *target) error {
	p.client.Log.Printf("creating draft %s", t.tag)
	err := p.client.Retry(ctx, func(isRetry bool) (err error) {
		if isRetry {
			// The previous attempt may have succeeded with its response lost.
			if err := p.findReleases(ctx); err != nil || t.release != nil {
				return err
			}
		}
		t.release, err = p.client.CreateRelease(ctx, github.CreateReleaseRequest{
			TagName: t.tag, Name: &t.title, Body: new(replaceNotes("", nil)), Draft: new(true), Prerelease: &p.options.Prerelease,
		})
		return err
	})
	if github.IsAlreadyExists(err) {
		return t.newConcurrentChangeError()
	}
	return p.client.ExplainWriteError(err)
}

// verifyReleases checks that each release that received the assets is still the selected one for its tag.
func (p *publisher) verifyReleases(ctx context.Context) error {
	if !p.client.MayHaveModified() {
		return nil
	}
	if err := p.findReleases(ctx); err != nil {
		return err
	}
	for _, t := range p.targets {
		if t.hasMissingFiles() {
			return t.newConcurrentChangeError()
		}
	}
	return nil
}

// deleteDuplicateDrafts deletes each duplicate draft whose assets are all in releaseAssets. For each
// other one, it returns a description of an asset that exists only there.
func (p *publisher) deleteDuplicateDrafts(ctx context.Context, t *target, releaseAssets github.Assets) (unmerged []string, err error) {
	var remaining []*github.Release
	for _, draft := range t.duplicateDrafts {
		draftAssets, err := p.client.ListAssets(ctx, draft.ID)
		if github.HasStatus(err, http.StatusNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		unique := slices.DeleteFunc(draftAssets, func(asset *github.Asset) bool {
			other := releaseAssets.FindComplete(asset.GetName())
			return !github.IsComplete(asset) || other != nil && other.GetSize() == asset.GetSize() && other.GetDigest() == asset.GetDigest()
		})
		if len(unique) > 0 {
			remaining = append(remaining, draft)
			unmerged = append(unmerged, fmt.Sprintf("%s, which is in the duplicate draft %s", unique[len(unique)-1].GetName(), draft.HTMLURL))
			continue
		}
		p.client.Log.Printf("deleting a duplicate draft of %s", t.tag)
		if err := p.client.DeleteRelease(ctx, draft.ID); err != nil {
			return nil, err
		}
	}
	t.duplicateDrafts = remaining
	return unmerged, nil
}
