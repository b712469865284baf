// Package safeurl finds credentials in URLs. It does not use net/url, which fails on a password
// that contains "#", "?" or "/", or reads part of it as a port, path or fragment.
package safeurl

import (
	"regexp"
	"slices"
	"strings"
)

var (
	embeddedURL = regexp.MustCompile(`[A-Za-z][\w+.-]*://\S*`)
	// sshLogin matches a user name without a password, which is no secret: "ssh://git@host/".
	sshLogin = regexp.MustCompile(`^(\w+\+)?ssh://[\w.-]+@[^@/]+(/|$)`)
	// atSignInPath matches a URL whose host is unambiguous and whose path contains every "@": "https://a.example/repo@v1".
	atSignInPath = regexp.MustCompile(`^[^/]+//(|localhost|[\w-]+(\.[\w-]+)+|\[[\da-fA-F:]+\])(:\d+)?/[^?#]*([?#][^@]*)?$`)
	secretQuery  = regexp.MustCompile(`(?i)[?&][\w.-]*(token|key|secret|sig|signature|password|passwd|auth|credential)=`)
	// schemelessLogin matches "user:password@host"; imageDigest matches the "@" of "name:tag@sha256:...".
	schemelessLogin = regexp.MustCompile(`^[\w.%+@-]+:.*@`)
	imageDigest     = regexp.MustCompile(`@sha\d+:[0-9a-f]*$`)
	// parsableLogin matches a URL in which every parser finds the same userinfo and host.
	parsableLogin = regexp.MustCompile(`^([A-Za-z][\w+.-]*://)?[^/?#\s]*@[^@]*$`)
)

// HasCredentials reports whether rawURL, with or without a scheme, contains a login or a secret query parameter.
func HasCredentials(rawURL string) bool {
	rawURL = strings.TrimSpace(rawURL)
	_, afterScheme, hasScheme := strings.Cut(rawURL, "://")
	switch {
	case secretQuery.MatchString(rawURL), ContainsCredentials(afterScheme):
		return true
	case !hasScheme:
		return schemelessLogin.MatchString(imageDigest.ReplaceAllString(rawURL, ""))
	}
	return strings.Contains(rawURL, "@") && !sshLogin.MatchString(rawURL) && !atSignInPath.MatchString(rawURL)
}

// HasParsableLogin reports whether rawURL has userinfo that a URL parser separates completely from the host and path.
func HasParsableLogin(rawURL string) bool {
	return parsableLogin.MatchString(strings.TrimSpace(rawURL))
}

// ContainsCredentials reports whether any URL in text has credentials.
func ContainsCredentials(text string) bool {
	return slices.ContainsFunc(embeddedURL.FindAllString(text, -1), HasCredentials)
}

// Redact replaces each URL in text that has credentials.
func Redact(text string) string {
	return embeddedURL.ReplaceAllStringFunc(text, func(rawURL string) string {
		if HasCredentials(rawURL) {
			return "<URL with credentials>"
		}
		return rawURL
	})
}
