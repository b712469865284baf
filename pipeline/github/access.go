package github

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v93/github"

	"tfwheel/pipeline/errcode"
)

// writeProbePath requires the same permission as creating a release, and stores nothing.
const writeProbePath = "/releases/generate-notes"

// GetRepository also follows a rename of the repository, so that generated URLs use the current name.
func (c *Client) GetRepository(ctx context.Context) (*gogithub.Repository, *gogithub.Response, error) {
	repository, response, err := c.retrying.Repositories.Get(ctx, c.owner, c.repo)
	switch err = c.unwrapError(err); {
	case HasStatus(err, http.StatusUnauthorized):
		return nil, nil, errcode.Invalidf("%s rejected the token as invalid, expired or revoked: set GITHUB_TOKEN to a new one", c.webURL.Host)
	case HasStatus(err, http.StatusNotFound):
		return nil, nil, errcode.Invalidf("repository %s was not found on %s: check the name, and that GITHUB_TOKEN has access to it", c.FullName(), c.webURL.Host)
	case HasStatus(err, http.StatusForbidden):
		return nil, nil, errcode.Invalidf("cannot read repository %s: %w", c.FullName(), err)
	case err != nil:
		return nil, nil, err
	case fullNamePattern.MatchString(repository.GetFullName()):
		c.owner, c.repo, _ = strings.Cut(repository.GetFullName(), "/")
	}
	c.private = repository.GetPrivate()
	return repository, response, nil
}

// CheckWritable rejects a repository or a token that cannot create releases, and modifies nothing.
//
// GET requests verify only a classic token: the permissions that GitHub reports for other tokens are
// unreliable. If probe is true, a POST request that stores nothing verifies those.
func (c *Client) CheckWritable(ctx context.Context, probe bool) error {
	repository, response, err := c.GetRepository(ctx)
	if err != nil {
		return err
	}
	if expiry := response.TokenExpiration; !expiry.IsZero() && time.Until(expiry.Time) < 24*time.Hour {
		c.Log.Printf("warning: the token expires at %s", expiry.UTC().Format(time.RFC3339))
	}
	isClassicToken := response.Header.Values("X-OAuth-Scopes") != nil
	scopes := strings.Split(strings.ReplaceAll(response.Header.Get("X-OAuth-Scopes"), " ", ""), ",")
	hasScope := slices.Contains(scopes, "repo") || slices.Contains(scopes, "public_repo") && !c.private
	switch {
	case repository.GetArchived():
		return errcode.Invalidf("repository %s is archived: unarchive it, or publish to another repository", c.FullName())
	case isClassicToken && !hasScope:
		return errcode.Invalidf("the token is missing the scope to publish to %s: add repo, or public_repo for a public repository", c.FullName())
	case isClassicToken && !repository.GetPermissions().GetPush():
		return errcode.Invalidf("the token's owner cannot push to %s: request write access", c.FullName())
	}
	// Any other error of this request recurs in a later request that is required.
	_, _, err = c.retrying.Repositories.ListCommits(ctx, c.owner, c.repo, &gogithub.CommitsListOptions{ListOptions: gogithub.ListOptions{PerPage: 1}})
	if HasStatus(err, http.StatusConflict) {
		return errcode.Invalidf("repository %s is empty, and a release requires a commit to tag: commit any file, such as a README", c.FullName())
	}
	if isClassicToken || !probe {
		return nil
	}
	_, _, err = c.retrying.Repositories.GenerateReleaseNotes(ctx, c.owner, c.repo,
		gogithub.GenerateNotesRequest{TagName: "tfwheel-access-check", TargetCommitish: repository.DefaultBranch})
	// GitHub validates the body after it has checked the permission.
	if HasStatus(err, http.StatusBadRequest, http.StatusUnprocessableEntity) {
		return nil
	}
	return c.ExplainWriteError(c.unwrapError(err))
}

// ExplainWriteError adds the required permission to the error of a denied write request.
func (c *Client) ExplainWriteError(err error) error {
	if !HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		return err
	}
	return errcode.Invalidf(`the token cannot write releases of %s: grant a fine-grained token "Contents: read and write", `+
		`or an Actions job "permissions: contents: write" (%w)`, c.FullName(), err)
}
