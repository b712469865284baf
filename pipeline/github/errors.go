package github

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v93/github"
)

// requestError is a failed operation. Its text contains neither the token nor a signed URL.
type requestError struct {
	operation, message string
	status             int // 0 without an error response
	transient          bool
	rateLimited        bool
	retryAfter         time.Duration // 0 unless a rate limit specifies it
}

func (e *requestError) Error() string { return e.operation + ": " + e.message }

// classifyError converts err to a *requestError. response is nil if none was received.
func (c *Client) classifyError(operation string, response *http.Response, err error) error {
	if errors.Is(err, errCleartext) {
		return errCleartext
	}
	failure := &requestError{operation: operation}
	if response == nil || response.StatusCode < http.StatusMultipleChoices {
		if urlError, ok := errors.AsType[*url.Error](err); ok {
			err = urlError.Err // the URL may be signed
		}
		_, invalidCertificate := errors.AsType[*tls.CertificateVerificationError](err)
		dnsError, isDNSError := errors.AsType[*net.DNSError](err)
		failure.message, failure.transient = err.Error(), !invalidCertificate && (!isDNSError || !dnsError.IsNotFound)
	} else {
		failure.status, failure.message = response.StatusCode, response.Status
		if body, ok := errors.AsType[*gogithub.ErrorResponse](err); ok && body.Message != "" {
			failure.message += ": " + body.Message
			for _, detail := range body.Errors {
				failure.message += "; " + cmp.Or(detail.Message, detail.Field+" "+detail.Code)
			}
		}
		if failure.status == http.StatusForbidden || failure.status == http.StatusTooManyRequests {
			failure.retryAfter = parseRetryAfter(response.Header)
			failure.rateLimited = failure.retryAfter > 0 || failure.status == http.StatusTooManyRequests || strings.Contains(err.Error(), "rate limit")
		}
		failure.transient = failure.rateLimited || failure.status >= http.StatusInternalServerError || failure.status == http.StatusRequestTimeout
	}
	if c.HasToken() {
		failure.message = strings.ReplaceAll(failure.message, c.options.Token, "***")
	}
	return failure
}

// unwrapError removes the prefixes that net/http and retryablehttp add to an error of c.retrying.
func (c *Client) unwrapError(err error) error {
	switch failure, ok := errors.AsType[*requestError](err); {
	case err == nil:
		return nil
	case ok:
		return failure
	case errors.Is(err, errCleartext):
		return errCleartext
	}
	return fmt.Errorf("request to %s: %w", c.apiURL, err)
}

// parseRetryAfter returns the delay that a rate limit specifies, or 0. It uses the server's clock,
// which may differ from the local one.
func parseRetryAfter(header http.Header) time.Duration {
	if seconds, err := strconv.Atoi(header.Get("Retry-After")); err == nil {
		return time.Duration(max(seconds, 1)) * time.Second
	}
	resetTime, err := strconv.ParseInt(header.Get("X-RateLimit-Reset"), 10, 64)
	if err != nil || header.Get("X-RateLimit-Remaining") != "0" {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(time.Unix(resetTime, 0).Sub(now), 0) + time.Second
}

// HasStatus reports whether err is a response with one of statuses, and not a rate limit.
func HasStatus(err error, statuses ...int) bool {
	failure, ok := errors.AsType[*requestError](err)
	return ok && !failure.rateLimited && slices.Contains(statuses, failure.status)
}

// IsAlreadyExists reports whether GitHub rejected a tag or an asset name as a duplicate.
func IsAlreadyExists(err error) bool {
	return HasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), "already_exists")
}

// IsImmutable reports whether GitHub rejected a request because the release is immutable.
func IsImmutable(err error) bool {
	return HasStatus(err, http.StatusUnprocessableEntity) && strings.Contains(err.Error(), "immutable")
}

func ignoreNotFound(err error) error {
	if HasStatus(err, http.StatusNotFound) {
		return nil
	}
	return err
}
