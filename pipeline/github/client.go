// Package github reads and writes the releases of one GitHub repository. It adds retries, transfer
// verification and actionable errors to go-github.
package github

import (
	"cmp"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	gogithub "github.com/google/go-github/v93/github"

	"tfwheel/pipeline/errcode"
	"tfwheel/pipeline/fsutil"
)

// Options configure a Client.
type Options struct {
	Repo  string    // "owner/name" or a URL, on github.com or an Enterprise server
	Token string    // empty for anonymous access
	Log   io.Writer // progress; may be nil

	// PublicDownloads prefers an asset's public URL, which does not count against the rate limit.
	// Assets of drafts have none.
	PublicDownloads bool
	// AdjustDelay replaces the duration of every retry and polling delay, for tests. It may be nil.
	AdjustDelay func(time.Duration) time.Duration
}

// Client accesses one repository. After GetRepository has returned, it is safe for concurrent use.
type Client struct {
	endpoints
	Log *log.Logger

	options   Options
	private   bool
	modified  atomic.Bool
	transport http.RoundTripper
	// retrying is for idempotent requests. singleAttempt is for the operations that Retry repeats.
	retrying, singleAttempt *gogithub.Client
}

// NewClient validates options. It sends no request.
func NewClient(options Options) (*Client, error) {
	parsed, err := parseRepository(options.Repo)
	if err != nil {
		return nil, err
	}
	options.Token = strings.TrimSpace(string(fsutil.DecodeText([]byte(options.Token))))
	if strings.ContainsFunc(options.Token, func(char rune) bool { return char <= ' ' || char > '~' }) {
		return nil, errcode.Invalidf("the token contains whitespace, a control character or a non-ASCII character: check the value of GITHUB_TOKEN")
	}
	if options.AdjustDelay == nil {
		options.AdjustDelay = func(delay time.Duration) time.Duration { return delay }
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	if parsed.webURL.Scheme == "http" {
		transport.Proxy = nil
		transport.DialContext = (&net.Dialer{Timeout: 30 * time.Second, Control: requireLocalAddress}).DialContext
	}
	c := &Client{endpoints: parsed, Log: log.New(cmp.Or(options.Log, io.Discard), "", 0), options: options, transport: transport}
	if c.retrying, err = c.newAPIClient(c.sendWithRetries); err != nil {
		return nil, err
	}
	c.singleAttempt, err = c.newAPIClient(c.sendRequest)
	return c, err
}

func (c *Client) newAPIClient(transport roundTripperFunc) (*gogithub.Client, error) {
	options := []gogithub.ClientOptionsFunc{
		gogithub.WithTransport(transport),
		gogithub.WithURLs(new(c.apiURL.String()), new(c.uploadURL.String())),
		gogithub.WithUserAgent("tfwheel"),
		gogithub.WithDisableRateLimitCheck(), // the check uses the local clock
	}
	if c.HasToken() {
		// go-github compares the origin of every hop with those two URLs, so no redirect leaks the token.
		options = append(options, gogithub.WithAuthToken(c.options.Token))
	}
	return gogithub.NewClient(options...)
}

// Close closes the idle connections.
func (c *Client) Close() { (&http.Client{Transport: c.transport}).CloseIdleConnections() }

// HasToken reports whether requests are authenticated.
func (c *Client) HasToken() bool { return c.options.Token != "" }

// MayHaveModified reports whether any request so far may have modified the repository.
func (c *Client) MayHaveModified() bool { return c.modified.Load() }

// sendRequest sends one HTTP request, and records whether it may have modified the repository.
func (c *Client) sendRequest(request *http.Request) (*http.Response, error) {
	response, err := c.transport.RoundTrip(request)
	notApplied := err == nil && response.StatusCode >= http.StatusMultipleChoices && response.StatusCode < http.StatusInternalServerError
	if request.Method != http.MethodGet && !notApplied && !strings.HasSuffix(request.URL.Path, writeProbePath) {
		c.modified.Store(true)
	}
	return response, err
}

type roundTripperFunc func(*http.Request) (*http.Response, error)

func (f roundTripperFunc) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }
