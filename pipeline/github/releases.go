package github

import (
	"context"
	"iter"
	"net/http"
	"net/url"

	gogithub "github.com/google/go-github/v93/github"
)

// These aliases keep go-github's import path, which contains its major version, out of other packages.
type (
	// Release is a published or draft release.
	Release = gogithub.RepositoryRelease
	// Asset is a file of a Release.
	Asset = gogithub.ReleaseAsset
	// CreateReleaseRequest contains the fields of a new Release.
	CreateReleaseRequest = gogithub.CreateReleaseRequest
	// UpdateReleaseRequest contains the fields of a Release to change.
	UpdateReleaseRequest = gogithub.UpdateReleaseRequest
)

// largestPage is copied by go-github's iterators, which do not modify it.
var largestPage = &gogithub.ListOptions{PerPage: 100}

// collectPages returns the items of all pages. With an error, it returns those of the preceding pages.
func (c *Client) collectPages[T any](pages iter.Seq2[T, error]) ([]T, error) {
	var items []T
	for item, err := range pages {
		if err != nil {
			return items, c.unwrapError(err)
		}
		items = append(items, item)
	}
	return items, nil
}

// ListReleases is the only way to find drafts. GitHub may truncate the list at 1,000 releases.
func (c *Client) ListReleases(ctx context.Context) (releases []*Release, truncated bool, err error) {
	releases, err = c.collectPages(c.retrying.Repositories.ListReleasesIter(ctx, c.owner, c.repo, largestPage))
	if len(releases) > 0 && HasStatus(err, http.StatusUnprocessableEntity) {
		return releases, true, nil
	}
	return releases, false, err
}

// FindRelease returns the release with id, or nil.
func (c *Client) FindRelease(ctx context.Context, id int64) (*Release, error) {
	release, _, err := c.retrying.Repositories.GetRelease(ctx, c.owner, c.repo, id)
	return release, ignoreNotFound(c.unwrapError(err))
}

// FindPublishedRelease returns the published release of tag, or nil.
func (c *Client) FindPublishedRelease(ctx context.Context, tag string) (*Release, error) {
	release, _, err := c.retrying.Repositories.GetReleaseByTag(ctx, c.owner, c.repo, url.PathEscape(tag))
	return release, ignoreNotFound(c.unwrapError(err))
}

// CreateRelease makes one attempt, because it is not idempotent. Call it from Retry.
func (c *Client) CreateRelease(ctx context.Context, request CreateReleaseRequest) (release *Release, err error) {
	err = c.runAttempt(ctx, "create release "+request.TagName, 0, func(ctx context.Context) (response *gogithub.Response, err error) {
		release, response, err = c.singleAttempt.Repositories.CreateRelease(ctx, c.owner, c.repo, request)
		return response, err
	})
	if err != nil {
		return nil, err
	}
	return release, nil
}

// UpdateRelease returns the updated release.
func (c *Client) UpdateRelease(ctx context.Context, id int64, request UpdateReleaseRequest) (*Release, error) {
	release, _, err := c.retrying.Repositories.UpdateRelease(ctx, c.owner, c.repo, id, request)
	return release, c.unwrapError(err)
}

// DeleteRelease succeeds if the release does not exist.
func (c *Client) DeleteRelease(ctx context.Context, id int64) error {
	_, err := c.retrying.Repositories.DeleteRelease(ctx, c.owner, c.repo, id)
	return ignoreNotFound(c.unwrapError(err))
}
