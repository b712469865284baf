package fakegithub

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

const maxAssets = 1000

// unsafeCharacters matches the substrings that GitHub replaces with a dot in an asset name.
var unsafeCharacters = regexp.MustCompile(`[^A-Za-z0-9._+@-]+`)

func (s *Server) uploadAsset(w http.ResponseWriter, r *http.Request) {
	asset := s.startUpload(w, r)
	if asset == nil {
		return
	}
	data, err := io.ReadAll(r.Body)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err != nil:
		writeError(w, http.StatusBadGateway, "Bad Gateway")
	case s.assets[asset.ID] == nil:
		writeNotFound(w)
	case asset.release.Immutable:
		s.removeAsset(asset)
		writeImmutableError(w)
	default:
		asset.Data, asset.Incomplete = data, false
		s.uploads = append(s.uploads, asset.release.Tag+"/"+asset.Name)
		writeJSON(w, http.StatusCreated, s.encodeAsset(r, asset))
	}
}

// startUpload reserves the asset's name, or writes an error response and returns nil.
func (s *Server) startUpload(w http.ResponseWriter, r *http.Request) *Asset {
	s.mu.Lock()
	defer s.mu.Unlock()
	release := s.findByID(r.PathValue("id"))
	name := unsafeCharacters.ReplaceAllString(r.URL.Query().Get("name"), ".")
	switch {
	case release == nil:
		writeNotFound(w)
	case r.ContentLength <= 0 || r.Header.Get("Content-Type") == "":
		writeError(w, http.StatusBadRequest, "Bad Content-Length or Content-Type")
	case release.Immutable:
		writeImmutableError(w)
	case release.findAsset(name) != nil:
		writeValidationError(w, "name", "already_exists", "")
	case len(release.Assets) >= maxAssets:
		writeValidationError(w, "file_count", "custom", "file_count limited to 1000 assets per release")
	default:
		asset := &Asset{ID: s.allocateID(), Name: name, Incomplete: true, release: release}
		release.Assets, s.assets[asset.ID] = append(release.Assets, asset), asset
		return asset
	}
	return nil
}

func writeImmutableError(w http.ResponseWriter) {
	writeError(w, http.StatusUnprocessableEntity, "Cannot upload assets to an immutable release.")
}

func (r Release) findAsset(name string) *Asset {
	if index := slices.IndexFunc(r.Assets, func(asset *Asset) bool { return asset.Name == name }); index >= 0 {
		return r.Assets[index]
	}
	return nil
}

func (s *Server) deleteAsset(w http.ResponseWriter, r *http.Request) {
	switch asset := s.assets[parseInt(r.PathValue("id"))]; {
	case asset == nil:
		writeNotFound(w)
	case asset.release.Immutable:
		writeError(w, http.StatusUnprocessableEntity, "Cannot delete asset from an immutable release")
	default:
		s.removeAsset(asset)
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) removeAsset(asset *Asset) {
	delete(s.assets, asset.ID)
	asset.release.Assets = slices.DeleteFunc(asset.release.Assets, func(other *Asset) bool { return other == asset })
}

func (s *Server) getAsset(w http.ResponseWriter, r *http.Request, asset *Asset) {
	switch {
	case asset == nil || !s.isVisible(r, asset.release):
		writeNotFound(w)
	case r.Header.Get("Accept") == "application/octet-stream":
		s.redirectToStorage(w, r, asset)
	default:
		writeJSON(w, http.StatusOK, s.encodeAsset(r, asset))
	}
}

// servePublicDownload ignores the token, so it serves no asset of a private repository.
func (s *Server) servePublicDownload(w http.ResponseWriter, r *http.Request) {
	tag, name := path.Split(r.PathValue("path"))
	release := s.findPublished(strings.TrimSuffix(tag, "/"))
	if s.Private || release == nil || release.findAsset(name) == nil {
		writeNotFound(w)
		return
	}
	s.redirectToStorage(w, r, release.findAsset(name))
}

func (s *Server) redirectToStorage(w http.ResponseWriter, r *http.Request, asset *Asset) {
	w.Header().Set("Location", fmt.Sprintf("%s/storage/%d", cmp.Or(s.StorageHost, getOrigin(r)), asset.ID))
	w.WriteHeader(http.StatusFound)
}

func (s *Server) serveStorage(w http.ResponseWriter, r *http.Request) {
	asset := s.assets[parseInt(r.PathValue("id"))]
	if asset == nil || asset.Incomplete {
		writeNotFound(w)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment; filename="+asset.Name)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(asset.Data))
}

func (s *Server) encodeAsset(r *http.Request, asset *Asset) jsonObject {
	encoded := jsonObject{
		"id":     asset.ID,
		"name":   asset.Name,
		"size":   len(asset.Data),
		"state":  "uploaded",
		"digest": nil,
		// The timestamp increases with the ID, independently of the clock.
		"created_at":           time.Date(2025, time.July, 1, 0, 0, int(asset.ID), 0, time.UTC),
		"browser_download_url": fmt.Sprintf("%s/%s/releases/download/%s/%s", getOrigin(r), s.Repo, asset.release.getURLSegment(), url.QueryEscape(asset.Name)),
	}
	if asset.Incomplete {
		encoded["state"] = "starter"
	} else if !s.NoDigests {
		encoded["digest"] = fmt.Sprintf("sha256:%x", sha256.Sum256(asset.Data))
	}
	return encoded
}
