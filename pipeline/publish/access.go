package publish

import (
	"context"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/github"
)

// CheckAccess reports whether Publish could succeed after a build. It modifies nothing.
func CheckAccess(ctx context.Context, options Options) error {
	client, err := newClient(options)
	if err != nil || !client.HasToken() {
		return err
	}
	defer client.Close()
	if err := client.CheckWritable(ctx, true); err != nil || options.Tag == "" {
		return err
	}
	release, err := client.FindPublishedRelease(ctx, options.Tag)
	if release == nil {
		return err
	}
	return checkAcceptsUploads(release, options.Draft)
}

func newClient(options Options) (*github.Client, error) {
	client, err := github.NewClient(github.Options{Repo: options.Repo, Token: options.Token, Log: options.Log, AdjustDelay: options.adjustDelay})
	if err != nil {
		return nil, err
	}
	if !client.HasToken() && !options.DryRun {
		return nil, errcode.Invalidf("publishing to %s requires a token: set GITHUB_TOKEN, or under Dagger pass --token env://GITHUB_TOKEN", client.FullName())
	}
	return client, validateTag(options.Tag)
}

// checkAcceptsUploads returns an error if no asset can be added to release.
func checkAcceptsUploads(release *github.Release, draftRequested bool) error {
	switch {
	case release.Draft:
		return nil
	case release.GetImmutable():
		return errcode.Invalidf("release %s is published and immutable, so it accepts no more assets: use another --tag. "+
			"Parallel jobs must each pass --draft, and a final job must publish without it", release.TagName)
	case draftRequested:
		return errcode.Invalidf("release %s is already published, so added assets would be public: remove --draft, or use another --tag", release.TagName)
	}
	return nil
}
