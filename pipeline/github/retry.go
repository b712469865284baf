package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	gogithub "github.com/google/go-github/v93/github"
	"github.com/hashicorp/go-retryablehttp"
)

const (
	maxAttempts = 8
	// The primary rate limit resets within an hour.
	maxRetryDelay = 65 * time.Minute
	// The timeout of an attempt is responseTimeout plus its transfer time at minBytesPerSecond.
	responseTimeout   = 2 * time.Minute
	minBytesPerSecond = 50 << 10
)

// retryPolicy is the retry state of one operation.
type retryPolicy struct {
	client                       *Client
	failureCount, rateLimitCount int
	delay                        time.Duration // before the next attempt
}

// checkRetry reports whether to retry after err. If so it sets p.delay, and otherwise it returns the final error.
func (p *retryPolicy) checkRetry(err error) (bool, error) {
	failure, ok := errors.AsType[*requestError](err)
	if !ok || !failure.transient {
		return false, err
	}
	backoff := min(time.Second<<p.failureCount, time.Minute)
	delay := backoff/2 + rand.N(backoff)
	p.failureCount++
	if failure.rateLimited {
		delay = cmp.Or(failure.retryAfter, time.Minute<<p.rateLimitCount)
		p.rateLimitCount++
	}
	// The final error is not transient, so that an enclosing Retry does not start again.
	switch {
	case failure.rateLimited && !p.client.HasToken() && delay > time.Minute:
		return false, &requestError{operation: failure.operation, message: failure.message + ": set GITHUB_TOKEN, which raises GitHub's rate limit"}
	case p.failureCount == maxAttempts || delay > maxRetryDelay:
		return false, &requestError{operation: failure.operation, message: fmt.Sprintf("%s (attempts: %d)", failure.message, p.failureCount)}
	}
	p.client.Log.Printf("%v; retrying in %s", err, delay.Round(time.Second))
	p.delay = p.client.options.AdjustDelay(delay)
	return true, nil
}

// sendWithRetries is the transport for idempotent requests with small bodies.
func (c *Client) sendWithRetries(request *http.Request) (*http.Response, error) {
	policy := retryPolicy{client: c}
	transport := retryablehttp.RoundTripper{Client: &retryablehttp.Client{
		HTTPClient: &http.Client{
			Transport: roundTripperFunc(c.sendRequest),
			Timeout:   responseTimeout,
			// request already has the token. go-github follows the redirect, and adds the token for each hop.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax: maxAttempts,
		CheckRetry: func(ctx context.Context, response *http.Response, err error) (bool, error) {
			if err == nil {
				err = readResponse(response)
			}
			if err == nil || ctx.Err() != nil {
				return false, ctx.Err()
			}
			return policy.checkRetry(c.classifyError(request.Method+" "+request.URL.Host+request.URL.Path, response, err))
		},
		Backoff: func(_, _ time.Duration, _ int, _ *http.Response) time.Duration { return policy.delay },
	}}
	return transport.RoundTrip(request)
}

// readResponse buffers the body, so that a truncated one is retried too, and returns the error of a 4xx or 5xx status.
func readResponse(response *http.Response) error {
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return gogithub.CheckResponse(response)
	}
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

// Retry repeats attempt while it fails with a transient error. It is for operations that an HTTP-level
// retry cannot repeat: those that are not idempotent, and transfers that are streamed and then verified.
func (c *Client) Retry(ctx context.Context, attempt func(isRetry bool) error) error {
	policy := retryPolicy{client: c}
	for {
		if retry, err := policy.checkRetry(attempt(policy.failureCount > 0)); !retry {
			return err
		}
		if err := sleep(ctx, policy.delay); err != nil {
			return err
		}
	}
}

// runAttempt calls send once, with the timeout for a transfer of size bytes, and classifies its error.
func (c *Client) runAttempt(ctx context.Context, operation string, size int64, send func(context.Context) (*gogithub.Response, error)) error {
	attemptCtx, cancel := context.WithTimeout(ctx, responseTimeout+time.Duration(size/minBytesPerSecond)*time.Second)
	defer cancel()
	response, err := send(attemptCtx)
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, gogithub.ErrUntrustedDestination):
		return fmt.Errorf("%s: %w; the token is sent only to the API and upload hosts of %s: "+
			"use the server's canonical host name in the repository URL", operation, err, c.webURL.Host)
	case response == nil:
		return c.classifyError(operation, nil, err)
	}
	return c.classifyError(operation, response.Response, err)
}

// Sleep waits for a polling interval, or until ctx is done.
func (c *Client) Sleep(ctx context.Context, interval time.Duration) error {
	return sleep(ctx, c.options.AdjustDelay(interval))
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
