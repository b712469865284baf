package dockerfiles_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"tfwheel/dockerfiles"
)

var (
	heredoc  = regexp.MustCompile(`(?s)<<'SCRIPT'[^\n]*\n.*?\nSCRIPT\n`)
	runFlags = regexp.MustCompile(`^(--\S+\s+)+`)
	variable = regexp.MustCompile(`\$\{?([A-Z_]+)`)
	optional = regexp.MustCompile(`\$\{([A-Z_]+):\+([^}]*)\}`)
	copyFrom = regexp.MustCompile(`\bfrom=([\w-]+)`)
)

// stage is a FROM instruction and those that follow it. The arguments before the first FROM are a stage with no name.
type stage struct {
	name, from   string
	args         []string
	instructions [][2]string
}

// parseStages supports only the Dockerfile syntax that these files use. BuildKit's parser would add BuildKit's
// dependencies to the module.
func parseStages(text string) []stage {
	text = strings.ReplaceAll(heredoc.ReplaceAllString(text, "\n"), "\\\n", "")
	stages := []stage{{}}
	for line := range strings.Lines(text) {
		keyword, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		current := &stages[len(stages)-1]
		switch keyword {
		case "", "#":
		case "FROM":
			from, name, _ := strings.Cut(rest, " AS ")
			stages = append(stages, stage{name: name, from: from})
		case "ARG":
			name, _, _ := strings.Cut(rest, "=")
			current.args = append(current.args, name)
		default:
			current.instructions = append(current.instructions, [2]string{keyword, rest})
		}
	}
	return stages
}

// listRequiredStages returns the stages that building target runs.
func listRequiredStages(t *testing.T, stages []stage, target string, args map[string]string) []stage {
	t.Helper()
	if target == "${BASE_IMAGE}" || target == "scratch" {
		return nil
	}
	target = optional.ReplaceAllStringFunc(target, func(expansion string) string {
		parts := optional.FindStringSubmatch(expansion)
		if args[parts[1]] == "" {
			return ""
		}
		return parts[2]
	})
	index := slices.IndexFunc(stages, func(s stage) bool { return s.name == target })
	if index < 0 {
		t.Fatalf("stage %q is not defined before its use", target)
	}
	required := append(listRequiredStages(t, stages[:index], stages[index].from, args), stages[index])
	for _, instruction := range stages[index].instructions {
		for _, source := range copyFrom.FindAllStringSubmatch(instruction[1], -1) {
			required = append(required, listRequiredStages(t, stages[:index], source[1], args)...)
		}
	}
	return required
}

func listDeclaredArgs(stages []stage) (args []string) {
	for _, s := range stages {
		args = append(args, s.args...)
	}
	return args
}

func TestUnknownFamily(t *testing.T) {
	for _, family := range []string{"", "apk", "python", "../apt"} {
		if _, err := dockerfiles.Get(family); err == nil || !strings.Contains(err.Error(), "apt, rpm") {
			t.Errorf("Get(%q) = %v, expected an error that lists the families", family, err)
		}
	}
}

func TestInstructions(t *testing.T) {
	for _, family := range []string{dockerfiles.FamilyAPT, dockerfiles.FamilyRPM, dockerfiles.FamilyQEMU} {
		text := getDockerfile(t, family)
		// Dagger rejects both.
		if unsupported := regexp.MustCompile(`(?m)^#\s*syntax|^ADD --checksum`).FindString(text); unsupported != "" {
			t.Errorf("%s has %q", family, unsupported)
		}
		stages := parseStages(text)
		for _, s := range stages {
			checkDeclared(t, s.from, stages[0].args)
			for _, instruction := range s.instructions {
				keyword, rest := instruction[0], instruction[1]
				checkDeclared(t, rest, s.args)
				// USER and ENV would make an image work only for one user, or only with its environment.
				if !slices.Contains([]string{"ADD", "COPY", "RUN", "WORKDIR"}, keyword) {
					t.Errorf("%s, stage %s: unexpected %s", family, s.name, keyword)
				}
				if keyword == "RUN" {
					command := strings.NewReader(runFlags.ReplaceAllString(rest, ""))
					if _, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(command, s.name); err != nil {
						t.Errorf("%s: %v", family, err)
					}
				}
			}
		}
	}
}

// checkDeclared reports variables in text that are not in args, because an undeclared argument expands to "".
func checkDeclared(t *testing.T, text string, args []string) {
	t.Helper()
	for _, use := range variable.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(args, use[1]) {
			t.Errorf("%s is not declared for %q", use[1], text)
		}
	}
}

func TestEveryArgumentInTheDataIsUsed(t *testing.T) {
	for _, d := range loadTable(t).Distros {
		stages := parseStages(getDockerfile(t, d.Family))
		args := d.buildArgs(python{Version: "3.7"})
		args[dockerfiles.ArgPackageMirror], args[dockerfiles.ArgCondaMirror] = "http://mirror", "http://mirror"
		known := append(listDeclaredArgs(listRequiredStages(t, stages, dockerfiles.StageBuilder, args)), stages[0].args...)
		for name := range maps.Keys(args) {
			if !slices.Contains(known, name) {
				t.Errorf("%s: no stage of the builder declares %s", d.Name, name)
			}
		}
	}
}

func TestRuntimeInstallsNoCompiler(t *testing.T) {
	compiler := regexp.MustCompile(`gcc|g\+\+|clang|binutils|toolset|-dev(el)?\b`)
	for _, d := range loadTable(t).Distros {
		stages := parseStages(getDockerfile(t, d.Family))
		for _, p := range append(d.Pythons, python{Version: "3.7"}) {
			args := d.buildArgs(p)
			for _, name := range listDeclaredArgs(listRequiredStages(t, stages, dockerfiles.StageRuntime, args)) {
				if compiler.MatchString(args[name]) {
					t.Errorf("%s, Python %s: the runtime gets %s=%s", d.Name, p.Version, name, args[name])
				}
			}
		}
	}
}

func TestCondaOnlyWhenRequested(t *testing.T) {
	table := loadTable(t)
	d := table.findDistro(t, "debian12")
	for _, target := range []string{dockerfiles.StageRuntime, dockerfiles.StageBuilder} {
		for _, p := range []python{d.Pythons[0], {Version: "3.6"}} {
			args := d.buildArgs(p)
			stages := listRequiredStages(t, parseStages(getDockerfile(t, d.Family)), target, args)
			if actual := slices.Contains(listDeclaredArgs(stages), dockerfiles.ArgCondaMirror); actual != (args["CONDA_PYTHON"] != "") {
				t.Errorf("%s with Python %s: uses conda-forge = %v", target, p.Version, actual)
			}
		}
	}
	prefix := strings.TrimSuffix(table.CondaPython.Path, "/bin/python")
	if !strings.Contains(getDockerfile(t, d.Family), "COPY --from=conda-python "+prefix+" "+prefix+"\n") {
		t.Errorf("conda-forge's Python is not at %s", table.CondaPython.Path)
	}
}

func TestEveryInstallMountsSubscriptionSecrets(t *testing.T) {
	installCount := 0
	for _, s := range parseStages(getDockerfile(t, dockerfiles.FamilyRPM)) {
		for _, instruction := range s.instructions {
			if instruction[0] != "RUN" || !strings.Contains(instruction[1], "install-packages") {
				continue
			}
			installCount++
			for _, id := range []string{dockerfiles.SecretRHSMUsername, dockerfiles.SecretRHSMPassword} {
				if !strings.Contains(instruction[1], "type=secret,id="+id+" ") || !slices.Contains(s.args, "SUBSCRIPTION_REPOSITORIES") {
					t.Errorf("stage %s installs without %s or SUBSCRIPTION_REPOSITORIES", s.name, id)
				}
			}
		}
	}
	if installCount == 0 {
		t.Error("found no install")
	}
}

func TestRPMRowsAreComplete(t *testing.T) {
	for _, d := range loadTable(t).Distros {
		if d.Family != dockerfiles.FamilyRPM {
			continue
		}
		required := []string{"REPOSITORIES", "STOCK_REPOSITORIES", "GPG_KEYS"}
		if d.Subscription {
			required = []string{"SUBSCRIPTION_REPOSITORIES"}
		}
		for _, name := range required {
			if d.BuildArgs[name] == "" {
				t.Errorf("%s is missing %s", d.Name, name)
			}
		}
		for _, p := range d.Pythons {
			root, _, _ := strings.Cut(p.Path, "/bin/")
			if strings.HasPrefix(root, "/opt/rh/") && !slices.Contains(strings.Fields(d.BuildArgs["LIBRARY_DIRS"]), root+"/lib64") {
				t.Errorf("%s: %s would not find its library", d.Name, p.Path)
			}
		}
	}
}
