package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tfwheel/internal/fakegithub"
	"tfwheel/pipeline/errcode"
)

const testToken = "token-0123456789"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newTestClient returns a client of handler that records its delays instead of waiting.
func newTestClient(t *testing.T, handler http.HandlerFunc) (client *Client, delays *[]time.Duration) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	delays = new([]time.Duration)
	return must(NewClient(Options{Repo: server.URL + "/acme/wheels", Token: testToken, AdjustDelay: func(delay time.Duration) time.Duration {
		*delays = append(*delays, delay)
		return 0
	}})), delays
}

// newInMemoryClient returns a client that passes every request to handler, and opens no connection.
func newInMemoryClient(options Options, handler http.HandlerFunc) *Client {
	client := must(NewClient(options))
	client.transport = roundTripperFunc(func(request *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		handler(recorder, request)
		response := recorder.Result()
		response.Request = request
		return response, nil
	})
	return client
}

func TestParseRepository(t *testing.T) {
	for apiURL, inputs := range map[string][]string{
		"https://api.github.com/": {
			"acme/wheels", " acme/wheels/\n", "github.com/acme/wheels", "https://www.GitHub.com/acme/wheels.git",
			"http://github.com/acme/wheels/releases/", "git@github.com:acme/wheels.git", "ssh://git@github.com:22/acme/wheels",
			"https://me:secret@github.com/acme/wheels",
		},
		"https://git.example.com:8443/api/v3/": {"https://git.example.com:8443/acme/wheels", "git.example.com:8443/acme/wheels"},
		"https://api.acme.ghe.com/":            {"https://acme.ghe.com/acme/wheels"},
		"http://10.1.2.3/api/v3/":              {"http://10.1.2.3/acme/wheels"},
		"http://[::1]:80/api/v3/":              {"http://[::1]:80/acme/wheels"},
	} {
		for _, input := range inputs {
			if actual, err := parseRepository(input); err != nil || actual.FullName() != "acme/wheels" || actual.apiURL.String() != apiURL {
				t.Errorf("%q: %+v, %v", input, actual, err)
			}
		}
	}
	for _, input := range []string{"", "secret", "acme/..", "a/b/secret", "ftp://host/a/b", "https://me:secret@host/a", "http://me:secret@203.0.113.7/a/b"} {
		if _, err := parseRepository(input); errcode.Of(err) != errcode.InvalidRequest || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q: %v", input, err)
		}
	}
}

func TestCleartextRequiresALocalAddress(t *testing.T) {
	for address, rejected := range map[string]bool{"127.0.0.1:80": false, "10.87.0.4:80": false, "203.0.113.7:80": true, "[2001:db8::1]:80": true} {
		if err := requireLocalAddress("tcp", address, nil); errors.Is(err, errCleartext) != rejected {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestRedirectsKeepTheTokenOnlyForAPIOrigins(t *testing.T) {
	for location, expected := range map[string]bool{
		"https://api.github.com/x": true, "https://uploads.github.com/x": true,
		"http://api.github.com/x": false, "https://api.github.com.example.com/x": false, "https://storage.api.github.com/x": false,
		"https://objects.githubusercontent.com/x": false,
	} {
		var hasToken []bool
		client := newInMemoryClient(Options{Repo: "acme/wheels", Token: testToken}, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/x" {
				http.Redirect(w, r, location, http.StatusFound)
				return
			}
			hasToken = append(hasToken, r.Header.Get("Authorization") != "")
			fmt.Fprint(w, "{}")
		})
		must(client.FindRelease(t.Context(), 1))
		must(client.ReadAsset(t.Context(), &Asset{Size: new(2)}))
		if !slices.Equal(hasToken, []bool{expected, expected}) {
			t.Errorf("%s: token sent: %v, expected %v", location, hasToken, expected)
		}
	}
}

func TestUploadHosts(t *testing.T) {
	for _, test := range []struct {
		repo, uploadURL string
		accepted        bool
	}{
		{"acme/wheels", "https://uploads.github.com/x", true},
		{"acme.ghe.com/acme/wheels", "https://uploads.acme.ghe.com/x", true},
		{"github.example.com/acme/wheels", "https://github.example.com/api/uploads/x", true},
		{"github.example.com/acme/wheels", "https://uploads.github.example.com/x", true},
		{"github.example.com/acme/wheels", "https://uploads.github.com/x", false},
	} {
		requestCount := 0
		client := newInMemoryClient(Options{Repo: test.repo, Token: testToken}, func(w http.ResponseWriter, _ *http.Request) {
			requestCount++
			fmt.Fprint(w, `{"name": "a", "size": 1, "state": "uploaded", "digest": "sha256:00"}`)
		})
		err := client.UploadAsset(t.Context(), &Release{UploadURL: test.uploadURL + "{?name}"}, AssetSpec{Name: "a", Size: 1, SHA256: "00"}, strings.NewReader("x"))
		if (err == nil) != test.accepted || (requestCount > 0) != test.accepted {
			t.Errorf("%+v: %d requests, %v", test, requestCount, err)
		}
	}
}

func TestSelectDownloadURL(t *testing.T) {
	const publicURL = "https://example.com/a.whl"
	for _, test := range []struct {
		options           Options
		private, expected bool
	}{
		{Options{Repo: "a/b", Token: testToken, PublicDownloads: true}, false, true},
		{Options{Repo: "a/b", Token: testToken, PublicDownloads: true}, true, false},
		{Options{Repo: "a/b", Token: testToken}, false, false},
		{Options{Repo: "git.example.com/a/b", PublicDownloads: true}, false, true},
		{Options{Repo: "git.example.com/a/b", Token: testToken, PublicDownloads: true}, false, false},
	} {
		client := must(NewClient(test.options))
		client.private = test.private
		if actual := client.selectDownloadURL(&Asset{BrowserDownloadURL: new(publicURL)}); (actual == publicURL) != test.expected {
			t.Errorf("%+v: %s", test, actual)
		}
	}
}

func TestGetRepositoryFollowsARename(t *testing.T) {
	client, _ := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"full_name": "acme/renamed"}`) })
	if _, _, err := client.GetRepository(t.Context()); err != nil {
		t.Fatal(err)
	}
	if actual := client.FormatDownloadURL("v1", "a+b.whl"); !strings.HasSuffix(actual, "/acme/renamed/releases/download/v1/a%2Bb.whl") {
		t.Error(actual)
	}
}

func TestAnEchoedTokenIsRedacted(t *testing.T) {
	client, _ := newTestClient(t, func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusInternalServerError)
		fmt.Fprintf(w, `{"message": "could not use %s"}`, r.Header.Get("Authorization"))
	})
	var log strings.Builder
	client.Log.SetOutput(&log)
	if output := fmt.Sprint(client.CheckWritable(t.Context(), true), log.String()); strings.Contains(output, testToken) || !strings.Contains(output, "Bearer ***") {
		t.Error(output)
	}
}

func TestAttemptCounts(t *testing.T) {
	findRelease := func(client *Client) error {
		_, err := client.FindRelease(t.Context(), 1)
		return err
	}
	createRelease := func(client *Client) error {
		_, err := client.CreateRelease(t.Context(), CreateReleaseRequest{TagName: "v1"})
		return err
	}
	retryFindRelease := func(client *Client) error {
		return client.Retry(t.Context(), func(bool) error { return findRelease(client) })
	}
	for name, test := range map[string]struct {
		send         func(*Client) error
		status       int
		requestCount int32
		modified     bool
	}{
		"idempotent, server error":     {findRelease, http.StatusBadGateway, maxAttempts, false},
		"idempotent, client error":     {findRelease, http.StatusForbidden, 1, false},
		"nested retries":               {retryFindRelease, http.StatusBadGateway, maxAttempts, false},
		"not idempotent, server error": {createRelease, http.StatusBadGateway, 1, true},
		"not idempotent, client error": {createRelease, http.StatusForbidden, 1, false},
	} {
		var requestCount atomic.Int32
		client, _ := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) {
			requestCount.Add(1)
			w.WriteHeader(test.status)
		})
		if err := test.send(client); err == nil || requestCount.Load() != test.requestCount || client.MayHaveModified() != test.modified {
			t.Errorf("%s: %d requests, modified %v, error %v", name, requestCount.Load(), client.MayHaveModified(), err)
		}
	}
}

func TestATruncatedResponseIsRetried(t *testing.T) {
	const body = `{"id": 7}`
	var requestCount atomic.Int32
	client, _ := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		if requestCount.Add(1) == 1 {
			fmt.Fprint(w, body[:3])
		} else {
			fmt.Fprint(w, body)
		}
	})
	if release, err := client.FindRelease(t.Context(), 7); err != nil || release.GetID() != 7 {
		t.Error(release, err)
	}
}

func TestACorruptDownloadIsRetried(t *testing.T) {
	bodies := []string{"ab", "abcd", "abx", "abc"}
	var requestCount atomic.Int32
	client, delays := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, bodies[requestCount.Add(1)-1]) })
	asset := &Asset{Size: new(3), Digest: new("sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad")}
	if content, err := client.ReadAsset(t.Context(), asset); string(content) != "abc" || err != nil || len(*delays) != 3 {
		t.Errorf("content %q after delays %v: %v", content, *delays, err)
	}
}

func TestRateLimitDelays(t *testing.T) {
	for fault, expected := range map[fakegithub.Fault][]time.Duration{
		fakegithub.PrimaryLimit:       {fakegithub.RateLimitDelay + time.Second, fakegithub.RateLimitDelay + time.Second},
		fakegithub.SecondaryLimit:     {fakegithub.RateLimitDelay, fakegithub.RateLimitDelay},
		fakegithub.LimitWithoutHeader: {time.Minute, 2 * time.Minute},
	} {
		fake := fakegithub.New("acme/wheels", testToken)
		fake.InjectFault = func(requestNumber int, _ *http.Request) fakegithub.Fault {
			if requestNumber <= 2 {
				return fault
			}
			return fakegithub.NoFault
		}
		client, delays := newTestClient(t, fake.ServeHTTP)
		if _, _, err := client.ListReleases(t.Context()); err != nil || !slices.Equal(*delays, expected) {
			t.Errorf("%s: delays %v, expected %v: %v", fault, *delays, expected, err)
		}
	}
}

func TestParseRetryAfterUsesTheServerClock(t *testing.T) {
	serverTime := time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)
	header := http.Header{}
	header.Set("Date", serverTime.Format(http.TimeFormat))
	header.Set("X-RateLimit-Remaining", "0")
	header.Set("X-RateLimit-Reset", fmt.Sprint(serverTime.Unix()+30))
	if actual := parseRetryAfter(header); actual != 31*time.Second {
		t.Error(actual)
	}
}

func TestCancellationInterruptsARetryDelay(t *testing.T) {
	client, _ := newTestClient(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	ctx, cancel := context.WithCancel(t.Context())
	client.options.AdjustDelay = func(time.Duration) time.Duration {
		cancel()
		return time.Hour
	}
	if _, err := client.FindRelease(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
