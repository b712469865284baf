package fakegithub

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxBodyLength = 125_000

func (s *Server) getRepo(w http.ResponseWriter, r *http.Request) {
	writeJSON(w, http.StatusOK, jsonObject{
		"full_name":      s.Repo,
		"html_url":       getOrigin(r) + "/" + s.Repo,
		"default_branch": "main",
		"private":        s.Private,
		"archived":       s.Archived,
		// GitHub reports push as false for an Actions token, even if it has write access.
		"permissions": jsonObject{"push": s.Scopes != "" && !s.ReadOnly},
	})
}

func (s *Server) listCommits(w http.ResponseWriter, _ *http.Request) {
	if s.Empty {
		writeError(w, http.StatusConflict, "Git Repository is empty.")
		return
	}
	writeJSON(w, http.StatusOK, []jsonObject{{"sha": strings.Repeat("0", 40)}})
}

func (s *Server) listTags(w http.ResponseWriter, r *http.Request) {
	public := slices.DeleteFunc(slices.Clone(s.releases), func(release *Release) bool { return release.Draft })
	writePage(s, w, r, public, func(_ *http.Request, release *Release) jsonObject { return jsonObject{"name": release.Tag} })
}

func (s *Server) generateNotes(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, jsonObject{"name": "", "body": ""})
}

func (s *Server) listReleases(w http.ResponseWriter, r *http.Request) {
	start, _ := s.getPageRange(r)
	if limit := cmp.Or(s.ListLimit, 1000); start >= limit {
		writeError(w, http.StatusUnprocessableEntity, fmt.Sprintf("Only the first %d results are available.", limit))
		return
	}
	var listed []*Release
	for _, release := range slices.Backward(s.releases) {
		if start == 0 {
			release.remainingLag--
		}
		if release.remainingLag < 0 && s.isVisible(r, release) {
			listed = append(listed, release)
		}
	}
	writePage(s, w, r, listed, s.encodeRelease)
}

// routeReleasePath routes manually, because ServeMux rejects tags/{tag} and {id}/assets as conflicting patterns.
func (s *Server) routeReleasePath(w http.ResponseWriter, r *http.Request) {
	first, rest, _ := strings.Cut(r.PathValue("path"), "/")
	release := s.findByID(first)
	switch first {
	case "assets":
		s.getAsset(w, r, s.assets[parseInt(rest)])
		return
	case "tags":
		release, rest = s.findPublished(rest), ""
	}
	switch {
	case release == nil || !s.isVisible(r, release):
		writeNotFound(w)
	case rest == "assets":
		writePage(s, w, r, release.Assets, s.encodeAsset)
	default:
		writeJSON(w, http.StatusOK, s.encodeRelease(r, release))
	}
}

func (s *Server) createRelease(w http.ResponseWriter, r *http.Request) {
	release := &Release{ID: s.allocateID(), remainingLag: s.ListLag}
	if s.applyUpdate(w, r, release, false) {
		s.releases = append(s.releases, release)
		writeJSON(w, http.StatusCreated, s.encodeRelease(r, release))
	}
}

func (s *Server) updateRelease(w http.ResponseWriter, r *http.Request) {
	release := s.findByID(r.PathValue("id"))
	if release == nil {
		writeNotFound(w)
	} else if s.applyUpdate(w, r, release, !release.Draft) {
		writeJSON(w, http.StatusOK, s.encodeRelease(r, release))
	}
}

// applyUpdate applies the request's fields to release, or writes an error response and returns false.
func (s *Server) applyUpdate(w http.ResponseWriter, r *http.Request, release *Release, wasPublished bool) bool {
	next := *release
	if !wasPublished {
		// An update without tag_name resets the tag of a draft.
		next.Tag = formatUntaggedName(release)
	}
	fields := struct {
		Tag               *string `json:"tag_name"`
		Name, Body        *string
		Draft, Prerelease *bool
	}{&next.Tag, &next.Name, &next.Body, &next.Draft, &next.Prerelease}
	err := json.NewDecoder(r.Body).Decode(&fields)
	publishing := !next.Draft && !wasPublished
	switch {
	case err != nil:
		writeError(w, http.StatusBadRequest, "Problems parsing JSON")
	case utf8.RuneCountInString(next.Body) > maxBodyLength:
		writeValidationError(w, "body", "custom", "body is too long (maximum is 125000 characters)")
	case !wasPublished && s.findPublished(next.Tag) != nil && (publishing || r.Method == http.MethodPatch):
		writeValidationError(w, "tag_name", "already_exists", "")
	case publishing && s.reservedTags[next.Tag]:
		writeValidationError(w, "tag_name", "custom", "tag_name was used by an immutable release")
	case publishing && s.Empty:
		writeValidationError(w, "", "custom", "Repository is empty.")
	default:
		*release = next
		if publishing && s.Immutable {
			release.Immutable, s.reservedTags[release.Tag] = true, true
		}
		if publishing && s.OnPublish != nil {
			s.OnPublish(release.clone())
		}
		return true
	}
	return false
}

func (s *Server) deleteRelease(w http.ResponseWriter, r *http.Request) {
	release := s.findByID(r.PathValue("id"))
	if release == nil {
		writeNotFound(w)
		return
	}
	for _, asset := range release.Assets {
		delete(s.assets, asset.ID)
	}
	s.releases = slices.DeleteFunc(s.releases, func(other *Release) bool { return other == release })
	w.WriteHeader(http.StatusNoContent)
}

func (s *Server) findByID(id string) *Release {
	return s.findRelease(func(release *Release) bool { return release.ID == parseInt(id) })
}

func (s *Server) findPublished(tag string) *Release {
	return s.findRelease(func(release *Release) bool { return !release.Draft && release.Tag == tag })
}

func (s *Server) findRelease(match func(*Release) bool) *Release {
	if index := slices.IndexFunc(s.releases, match); index >= 0 {
		return s.releases[index]
	}
	return nil
}

func formatUntaggedName(release *Release) string { return fmt.Sprintf("untagged-%020x", release.ID) }

// getURLSegment returns the path segment that identifies the release in HTML and download URLs.
func (r Release) getURLSegment() string {
	if r.Draft {
		return formatUntaggedName(&r)
	}
	return r.Tag
}

func (s *Server) encodeRelease(r *http.Request, release *Release) jsonObject {
	assets := []jsonObject{}
	for _, asset := range release.Assets {
		if !asset.Incomplete {
			assets = append(assets, s.encodeAsset(r, asset))
		}
	}
	return jsonObject{
		"id":         release.ID,
		"tag_name":   release.Tag,
		"name":       release.Name,
		"body":       release.Body,
		"draft":      release.Draft,
		"prerelease": release.Prerelease,
		"immutable":  release.Immutable,
		"assets":     assets,
		"html_url":   fmt.Sprintf("%s/%s/releases/tag/%s", getOrigin(r), s.Repo, release.getURLSegment()),
		"upload_url": fmt.Sprintf("%s/api/uploads/repos/%s/releases/%d/assets{?name,label}", cmp.Or(s.UploadHost, getOrigin(r)), s.Repo, release.ID),
	}
}
