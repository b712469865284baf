// Package fakegithub is a stateful fake of the releases API of one GitHub repository.
//
// It uses the paths of an Enterprise server, /api/v3/ and /api/uploads/, on any origin:
//
//	fake := fakegithub.New("acme/wheels", "secret")
//	server := httptest.NewServer(fake)
//	repo := server.URL + "/acme/wheels"
package fakegithub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Server is the fake's HTTP handler. Set its fields only while no request is in progress.
type Server struct {
	Repo  string // "owner/name"
	Token string // the only valid token

	Scopes    string // if set, Token is a classic token with these scopes
	ReadOnly  bool   // the token is missing "Contents: write"
	Private   bool
	Archived  bool
	Empty     bool // the repository has no commit
	Immutable bool // publishing makes a release's assets read-only and prevents reuse of its tag
	NoDigests bool // as for assets from before June 2025

	PageSize  int // the maximum page size; 100 if zero
	ListLimit int // listing releases fails beyond this many; 1,000 if zero
	ListLag   int // a new release is missing from this many list responses

	UploadHost  string // the origin in upload_url; the server's own if empty
	StorageHost string // the origin that downloads redirect to; the server's own if empty

	// InjectFault returns the fault for a request. Requests are numbered from 1.
	InjectFault func(requestNumber int, r *http.Request) Fault
	// OnPublish is called with each release when it is published.
	OnPublish func(Release)

	routes http.ServeMux

	mu           sync.Mutex
	lastID       int64
	releases     []*Release // oldest first
	assets       map[int64]*Asset
	reservedTags map[string]bool
	requests     []string
	uploads      []string
}

// Release is the stored state of a release.
type Release struct {
	ID                           int64
	Tag, Name, Body              string
	Draft, Prerelease, Immutable bool
	Assets                       []*Asset

	remainingLag int // see Server.ListLag
}

// Asset is a file of a release.
type Asset struct {
	ID         int64
	Name       string
	Data       []byte
	Incomplete bool // the upload has not finished: GitHub's state "starter"

	release *Release
}

// New returns a public repository with no releases, which token may write to.
func New(repo, token string) *Server {
	s := &Server{Repo: repo, Token: token, assets: map[int64]*Asset{}, reservedTags: map[string]bool{}}
	api := "/api/v3/repos/" + repo
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET " + api:                                    s.getRepo,
		"GET " + api + "/commits":                       s.listCommits,
		"GET " + api + "/tags":                          s.listTags,
		"GET " + api + "/releases":                      s.listReleases,
		"POST " + api + "/releases":                     s.createRelease,
		"POST " + api + "/releases/generate-notes":      s.generateNotes,
		"GET " + api + "/releases/{path...}":            s.routeReleasePath,
		"PATCH " + api + "/releases/{id}":               s.updateRelease,
		"DELETE " + api + "/releases/{id}":              s.deleteRelease,
		"DELETE " + api + "/releases/assets/{id}":       s.deleteAsset,
		"GET /" + repo + "/releases/download/{path...}": s.servePublicDownload,
		"GET /storage/{id}":                             s.serveStorage,
	} {
		s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			handler(w, r)
		})
	}
	// uploadAsset releases the lock during the transfer, so that other requests observe the incomplete asset.
	s.routes.HandleFunc("POST /api/uploads/repos/"+repo+"/releases/{id}/assets", s.uploadAsset)
	s.routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { writeNotFound(w) })
	return s
}

// AddRelease stores a pre-existing release.
func (s *Server) AddRelease(release Release) {
	s.mu.Lock()
	defer s.mu.Unlock()
	release = release.clone()
	release.ID = s.allocateID()
	for _, asset := range release.Assets {
		asset.ID, asset.release = s.allocateID(), &release
		s.assets[asset.ID] = asset
	}
	s.releases = append(s.releases, &release)
}

// ListReleases returns a copy of every release, oldest first.
func (s *Server) ListReleases() []Release {
	s.mu.Lock()
	defer s.mu.Unlock()
	var releases []Release
	for _, release := range s.releases {
		releases = append(releases, release.clone())
	}
	return releases
}

// ListRequests returns every request so far, as "METHOD /path".
func (s *Server) ListRequests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// ListUploads returns every completed upload, as "tag/name".
func (s *Server) ListUploads() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.uploads)
}

// ListFiles returns the content of each complete asset by name.
func (r Release) ListFiles() map[string][]byte {
	files := map[string][]byte{}
	for _, asset := range r.Assets {
		if !asset.Incomplete {
			files[asset.Name] = asset.Data
		}
	}
	return files
}

func (r Release) clone() Release {
	r.Assets = slices.Clone(r.Assets)
	for index, asset := range r.Assets {
		r.Assets[index] = new(*asset)
	}
	return r
}

func (s *Server) allocateID() int64 {
	s.lastID++
	return s.lastID
}

// routeRequest checks the token, and then dispatches the request.
func (s *Server) routeRequest(w http.ResponseWriter, r *http.Request) {
	if !strings.HasPrefix(r.URL.Path, "/api/") {
		s.routes.ServeHTTP(w, r)
		return
	}
	hasValidToken, isWrite := s.isAuthenticated(r), r.Method != http.MethodGet
	if hasValidToken && s.Scopes != "" {
		w.Header().Set("X-OAuth-Scopes", s.Scopes)
	}
	switch {
	case !hasValidToken && r.Header.Get("Authorization") != "":
		writeError(w, http.StatusUnauthorized, "Bad credentials")
	case !hasValidToken && s.Private:
		writeNotFound(w)
	case !hasValidToken && isWrite:
		writeError(w, http.StatusUnauthorized, "Requires authentication")
	case isWrite && s.ReadOnly:
		writeError(w, http.StatusForbidden, "Resource not accessible by integration")
	case isWrite && s.Archived:
		writeError(w, http.StatusForbidden, "Repository was archived so is read-only.")
	default:
		s.routes.ServeHTTP(w, r)
	}
}

func (s *Server) isAuthenticated(r *http.Request) bool {
	return r.Header.Get("Authorization") == "Bearer "+s.Token
}

// isVisible hides drafts from clients without write access.
func (s *Server) isVisible(r *http.Request, release *Release) bool {
	return !release.Draft || s.isAuthenticated(r) && !s.ReadOnly
}

type jsonObject = map[string]any

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func writeError(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, jsonObject{"message": message})
}

func writeNotFound(w http.ResponseWriter) { writeError(w, http.StatusNotFound, "Not Found") }

func writeValidationError(w http.ResponseWriter, field, code, message string) {
	writeJSON(w, http.StatusUnprocessableEntity, jsonObject{
		"message": "Validation Failed",
		"errors":  []jsonObject{{"field": field, "code": code, "message": message}},
	})
}

func getOrigin(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}

func parseInt(text string) int64 {
	value, _ := strconv.ParseInt(text, 10, 64)
	return value
}

// getPageRange returns the index range of the requested page.
func (s *Server) getPageRange(r *http.Request) (start, end int) {
	size := 30
	if requestedSize := int(parseInt(r.FormValue("per_page"))); requestedSize > 0 {
		size = min(requestedSize, 100)
	}
	if s.PageSize > 0 {
		size = min(size, s.PageSize)
	}
	page := max(1, int(parseInt(r.FormValue("page"))))
	return (page - 1) * size, page * size
}

func writePage[T any](s *Server, w http.ResponseWriter, r *http.Request, items []T, encode func(*http.Request, T) jsonObject) {
	start, end := s.getPageRange(r)
	if size := end - start; end < len(items) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, getOrigin(r), r.URL.Path, size, end/size+1))
	}
	page := []jsonObject{}
	for _, item := range items[min(start, len(items)):min(end, len(items))] {
		page = append(page, encode(r, item))
	}
	writeJSON(w, http.StatusOK, page)
}
