package fakegithub

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing/iotest"
	"time"
)

// Fault is a failure mode of a request.
type Fault string

// The faults. The request takes effect only with LostResponse and CorruptUpload.
const (
	NoFault            Fault = ""
	BadGateway         Fault = "bad gateway"          // 502; an upload leaves an asset in state "starter"
	DroppedConnection  Fault = "dropped connection"   // the connection closes before the request is processed
	LostResponse       Fault = "lost response"        // the connection closes after the request is processed
	CorruptUpload      Fault = "corrupt upload"       // an upload is stored with its first byte changed
	PrimaryLimit       Fault = "primary limit"        // 403 until the hourly limit resets, after RateLimitDelay
	SecondaryLimit     Fault = "secondary limit"      // 429 with Retry-After: RateLimitDelay
	LimitWithoutHeader Fault = "limit without header" // 403 for the secondary limit, without Retry-After
)

// RateLimitDelay is the retry delay that a rate limit specifies.
const RateLimitDelay = 90 * time.Second

// ServeHTTP handles a request, with the fault that InjectFault returns for it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.requests = append(s.requests, r.Method+" "+r.URL.Path)
	requestNumber := len(s.requests)
	s.mu.Unlock()

	fault := NoFault
	if s.InjectFault != nil {
		fault = s.InjectFault(requestNumber, r)
	}
	switch fault {
	case NoFault:
		s.routeRequest(w, r)
	case BadGateway:
		if IsUpload(r) {
			r.Body = io.NopCloser(iotest.ErrReader(io.ErrUnexpectedEOF))
			s.routeRequest(httptest.NewRecorder(), r)
		}
		http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
	case DroppedConnection:
		panic(http.ErrAbortHandler)
	case LostResponse:
		s.routeRequest(httptest.NewRecorder(), r)
		panic(http.ErrAbortHandler)
	case CorruptUpload:
		if first := make([]byte, 1); IsUpload(r) {
			_, _ = io.ReadFull(r.Body, first)
			r.Body = io.NopCloser(io.MultiReader(strings.NewReader(string([]byte{^first[0]})), r.Body))
		}
		s.routeRequest(w, r)
	case PrimaryLimit:
		now := time.Now()
		w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
		w.Header().Set("X-RateLimit-Remaining", "0")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(now.Add(RateLimitDelay).Unix(), 10))
		writeError(w, http.StatusForbidden, "API rate limit exceeded")
	case SecondaryLimit:
		w.Header().Set("Retry-After", strconv.Itoa(int(RateLimitDelay.Seconds())))
		writeError(w, http.StatusTooManyRequests, "You have exceeded a secondary rate limit.")
	case LimitWithoutHeader:
		writeError(w, http.StatusForbidden, "You have exceeded a secondary rate limit.")
	}
}

// IsUpload reports whether a request uploads an asset.
func IsUpload(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/uploads/") }
