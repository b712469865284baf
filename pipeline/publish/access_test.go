package publish

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"tfwheel/pipeline/publish/publishtest"
)

func TestCheckAccess(t *testing.T) {
	for name, test := range map[string]struct {
		setUp           func(*fixture)
		expectedMessage string
	}{
		"fine-grained or Actions": {setUp: func(*fixture) {}},
		"classic":                 {setUp: func(f *fixture) { f.Scopes = "gist, repo" }},
		"public_repo":             {setUp: func(f *fixture) { f.Scopes = "public_repo" }},
		"token from a file":       {setUp: func(f *fixture) { f.options.Token = "\ufeff" + testToken + "\r\n" }},
		"no token":                {func(f *fixture) { f.options.Token = "" }, "requires a token"},
		"token with a prefix":     {func(f *fixture) { f.options.Token = "token " + testToken }, "contains whitespace"},
		"invalid token":           {func(f *fixture) { f.options.Token = "other" }, "rejected the token"},
		"read only":               {func(f *fixture) { f.ReadOnly = true }, "contents: write"},
		"no scope":                {func(f *fixture) { f.Scopes = "repo:status" }, "missing the scope"},
		"public_repo, private":    {func(f *fixture) { f.Scopes, f.Private = "public_repo", true }, "missing the scope"},
		"not a collaborator":      {func(f *fixture) { f.Scopes, f.ReadOnly = "repo", true }, "cannot push"},
		"no such repository":      {func(f *fixture) { f.options.Repo += "2" }, "acme/wheels2 was not found"},
		"archived":                {func(f *fixture) { f.Archived = true }, "archived"},
		"empty":                   {func(f *fixture) { f.Empty = true }, "requires a commit"},
		"invalid tag":             {func(f *fixture) { f.options.Tag = "my wheels" }, `--tag "my wheels" is invalid`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "v1")
			test.setUp(f)
			err := CheckAccess(t.Context(), f.options)
			if test.expectedMessage != "" {
				requireInvalidRequest(t, err, test.expectedMessage)
				f.assertRejected(t, publishtest.WriteArtifacts(t, testBuild{}), test.expectedMessage)
			} else if err != nil || len(f.ListReleases()) > 0 {
				t.Error(err, f.ListReleases())
			}
		})
	}
}

func TestTheTokenIsNotSentToAnotherHost(t *testing.T) {
	f, directory := newFixture(t, ""), publishtest.WriteArtifacts(t, testBuild{})
	var requestCount atomic.Int32
	otherServer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requestCount.Add(1)
		if r.Header.Get("Authorization") != "" {
			t.Errorf("%s received the token", r.URL)
		}
		f.ServeHTTP(w, r)
	}))
	defer otherServer.Close()

	f.UploadHost = otherServer.URL
	if _, err := Publish(t.Context(), directory, f.options); err == nil || requestCount.Load() > 0 {
		t.Errorf("uploads to another host: %v, %d requests", err, requestCount.Load())
	}
	f.UploadHost, f.StorageHost, f.NoDigests = "", otherServer.URL, true
	f.requirePublish(t, directory)
	if requestCount.Load() == 0 {
		t.Error("no download was redirected")
	}
}
