package safeurl

import "testing"

func TestEveryPasswordCharacterIsDetected(t *testing.T) {
	for char := ' '; char <= '~'; char++ {
		for _, prefix := range []string{"http://me:SECRET", "http://me:1234", "https://TOKEN", "ssh://john.doe:SECRET", "me:SECRET"} {
			if rawURL := prefix + string(char) + "1@host/simple"; !HasCredentials(rawURL) {
				t.Errorf("no credentials found in %q", rawURL)
			}
		}
	}
}

func TestHasCredentials(t *testing.T) {
	for rawURL, expected := range map[string]bool{
		"https://a.example/simple?access_token=x":         true,
		"https://a.example/x.whl?a=1&X-Amz-Signature=x":   true,
		"https://john.doe:1234#x@a.example/":              true,
		"me:SECRET@registry.example/image@sha256:01ab":    true,
		"https://a.example/,https://me:SECRET@b.example/": true,
		"https://a.example/simple":                        false,
		"https://a.example/_packaging/feed@Release/pypi/": false,
		"git+https://a.example:8443/repo@v1#egg=x":        false,
		"git+ssh://git@a.example/repo@v1":                 false,
		"ssh://git@a.example:2222/repo":                   false,
		"git@a.example:acme/tensorflow.git":               false,
		"file:///srv/job@2/wheels":                        false,
		"/srv/job@2/wheels":                               false,
		"registry.example:5000/image:tag@sha256:01ab":     false,
	} {
		if actual := HasCredentials(rawURL); actual != expected {
			t.Errorf("HasCredentials(%q) = %t", rawURL, actual)
		}
	}
}
