package matrix

import "slices"

const credentialAdvice = "pass a variable with --secret-env, and a cache's credentials with --remote-cache and --remote-cache-auth"

type credentialRow struct {
	Name    string   `yaml:"name"`
	Pattern pattern  `yaml:"pattern"`
	Public  []string `yaml:"public"` // values of the pattern's first group that are not secret
	Source  string   `yaml:"source"`
}

func (r *Rules) containsCredentials(text string) bool {
	for _, row := range r.data.Credentials {
		if row.Pattern.compiled == nil {
			continue
		}
		for _, match := range row.Pattern.compiled.FindAllStringSubmatch(text, -1) {
			if len(match) == 1 || !slices.Contains(row.Public, match[1]) {
				return true
			}
		}
	}
	return false
}

// findCredentials returns a violation that names origin and never quotes texts.
func (r *Rules) findCredentials(origin string, texts ...string) *violation {
	if !slices.ContainsFunc(texts, r.containsCredentials) {
		return nil
	}
	return newViolation(malformed, "%s contains credentials, which would be logged and stored in build_info: %s", origin, credentialAdvice)
}

// findRequestCredentials runs before any other validation, because other messages quote the request.
func (r *Rules) findRequestCredentials(req Request) *violation {
	if req.BazelArgs != "" {
		words, _ := splitWords(req.BazelArgs) // resolveBazelArgs reports the error
		if violation := r.findCredentials(userOrigin, append(words, req.BazelArgs)...); violation != nil {
			return violation
		}
	}
	return r.findCredentials("--configure", req.Configure...)
}

// RejectCredentials returns an error if req.BazelArgs or req.Configure contains a credential.
func (r *Rules) RejectCredentials(req Request) error {
	if violation := r.findRequestCredentials(req); violation != nil {
		return violation.toError()
	}
	return nil
}

// ValidateSecretName rejects a variable whose value could change the wheel, since no key covers a secret.
func (r *Rules) ValidateSecretName(name string) error {
	if r.findOwnedVariable(name) != nil || builderVariable.MatchString(name) || buildVariable.MatchString(name) {
		return newViolation(malformed, "--secret-env cannot set %s, which changes the build: use --configure or --bazel-args", name).toError()
	}
	return nil
}
