package github

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"syscall"

	"tfwheel/pipeline/errcode"
)

const publicHost = "github.com"

// endpoints identify a repository and the URLs of its server. Only apiURL and uploadURL receive the token.
type endpoints struct {
	owner, repo string
	webURL      *url.URL // the origin of the HTML pages
	apiURL      *url.URL
	uploadURL   *url.URL // unused on a server that accepts uploads at the origin of apiURL
}

var (
	fullNamePattern  = regexp.MustCompile(`^[\w-]+/\.*[\w-][\w.-]*$`)
	sshRemotePattern = regexp.MustCompile(`^(?:ssh://)?[\w-]+@([\w.-]+)(?::\d+/|[:/])`)

	errMalformedRepository = errcode.Invalidf("invalid repository: use OWNER/NAME, or a URL such as https://github.example.com/OWNER/NAME")
	errCleartext           = errcode.Invalidf("the repository URL uses http://, which sends the token unencrypted " +
		"and is allowed only for loopback and private addresses: use https://")
)

// parseRepository never includes text in an error, because the URL of a git remote often contains a token.
func parseRepository(text string) (endpoints, error) {
	text = sshRemotePattern.ReplaceAllString(strings.TrimSpace(text), "https://$1/")
	if firstSegment, _, _ := strings.Cut(text, "/"); !strings.Contains(text, "://") {
		if !strings.ContainsAny(firstSegment, ".:") {
			text = publicHost + "/" + text
		}
		text = "https://" + text
	}
	parsed, err := url.Parse(text)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return endpoints{}, errMalformedRepository
	}
	fullName := strings.Trim(parsed.Path, "/")
	if segments := strings.Split(fullName, "/"); len(segments) > 2 && segments[2] == "releases" {
		fullName = segments[0] + "/" + segments[1]
	}
	fullName = strings.TrimSuffix(fullName, ".git")
	if !fullNamePattern.MatchString(fullName) {
		return endpoints{}, errMalformedRepository
	}

	webURL := &url.URL{Scheme: parsed.Scheme, Host: strings.ToLower(parsed.Host)}
	if webURL.Host == publicHost || webURL.Host == "www."+publicHost {
		webURL = &url.URL{Scheme: "https", Host: publicHost}
	}
	if ip, err := netip.ParseAddr(webURL.Hostname()); err == nil && webURL.Scheme == "http" && !isLocalAddress(ip) {
		return endpoints{}, errCleartext
	}
	apiURL := &url.URL{Scheme: webURL.Scheme, Host: webURL.Host, Path: "/api/v3/"}
	if webURL.Host == publicHost || strings.HasSuffix(webURL.Host, ".ghe.com") {
		apiURL.Host, apiURL.Path = "api."+webURL.Host, "/"
	}
	owner, repo, _ := strings.Cut(fullName, "/")
	return endpoints{owner, repo, webURL, apiURL, &url.URL{Scheme: webURL.Scheme, Host: "uploads." + webURL.Host, Path: "/"}}, nil
}

// FullName returns "owner/name".
func (e endpoints) FullName() string { return e.owner + "/" + e.repo }

// FormatDownloadURL returns the URL of an asset after its release is published. The URLs that GitHub
// reports for a draft become invalid at that point.
func (e endpoints) FormatDownloadURL(tag, assetName string) string {
	escapedPath := (&url.URL{Path: "/" + e.FullName() + "/releases/download/" + tag + "/" + assetName}).EscapedPath()
	return e.webURL.String() + strings.ReplaceAll(escapedPath, "+", "%2B")
}

func isLocalAddress(ip netip.Addr) bool { return ip.IsLoopback() || ip.IsPrivate() }

// requireLocalAddress is a net.Dialer's Control function. It checks the address after DNS resolution.
func requireLocalAddress(_, resolvedAddress string, _ syscall.RawConn) error {
	if peer, err := netip.ParseAddrPort(resolvedAddress); err != nil || !isLocalAddress(peer.Addr()) {
		return errCleartext
	}
	return nil
}
