package examples

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"tfwheel/cmd/tfwheel/cli"
	"tfwheel/internal/testenv"
)

func getRepositoryPath(name string) string { return filepath.Join(testenv.GetRepositoryRoot(), name) }

func readRepositoryFile(t *testing.T, name string) string {
	t.Helper()
	return string(testenv.Must(os.ReadFile(getRepositoryPath(name)))(t))
}

// listPublishedFiles lists the files that users copy commands from.
func listPublishedFiles(t *testing.T) []string {
	t.Helper()
	root := os.DirFS(testenv.GetRepositoryRoot())
	names := testenv.Must(fs.Glob(root, "*.md"))(t)
	for _, dir := range []string{"docs", "examples", ".github"} {
		err := fs.WalkDir(root, dir, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && path.Ext(name) != ".png" {
				names = append(names, name)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// checkCommands parses each command in text, and returns their count and errors.
func checkCommands(name, text string) (count int, problems []string) {
	found, err := extractSnippets(name, text)
	if err != nil {
		return 0, []string{fmt.Sprintf("%s: %v", name, err)}
	}
	for _, s := range found {
		calls, err := extractCommands(s.text)
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s:%d: %v", name, s.line, err))
		}
		for _, words := range calls {
			count++
			if err := parseCommand(words, s.partial); err != nil {
				problems = append(problems, fmt.Sprintf("%s:%d: %s: %v", name, s.line, strings.Join(words, " "), err))
			}
		}
	}
	return count, problems
}

func TestEveryCommandParses(t *testing.T) {
	counts, total := map[string]int{}, 0
	for _, name := range listPublishedFiles(t) {
		count, problems := checkCommands(name, readRepositoryFile(t, name))
		counts[name], total = count, total+count
		for _, problem := range problems {
			t.Error(problem)
		}
	}
	t.Logf("%d commands in %d files", total, len(counts))
	for _, name := range []string{
		"docs/ci.md", "docs/s2i.md", ".github/workflows/real-tensorflow.yml", "examples/github/wheels.yml", "examples/github/wheels-group.yml",
		"examples/gitlab/gitlab-ci.yml", "examples/gitlab/wheels.yml", "examples/kubernetes/job.yaml", "examples/kubernetes/submit.sh",
	} {
		if counts[name] == 0 {
			t.Errorf("found no command in %s", name)
		}
	}
}

func TestMistakesAreFound(t *testing.T) {
	for _, c := range []struct{ name, text, expected string }{
		{"a.sh", "tfwheel build-wheels", `unknown command "build-wheels"`},
		{"a.sh", "x=$(A=1 bin/tfwheel plan --pyton 3.6 | jq .)", "unknown flag: --pyton"},
		{"a.sh", "tfwheel --runner host build-wheel --group a", "unknown flag: --group"},
		{"a.sh", "tfwheel plan --os", "needs an argument"},
		{"a.sh", "tfwheel plan fedora28", `unknown command "fedora28" for "tfwheel plan"`},
		{"a.sh", "tfwheel publish --to a/b", "publish needs ARTIFACTS"},
		{"a.sh", `tfwheel publish dist --token "$TOKEN"`, "--token takes env://NAME"},
		{"a.sh", "tfwheel plan --jobs many", `invalid argument "many"`},
		{"a.sh", "tfwheel plan --runner docker", "--runner takes dagger or host"},
		{"a.sh", "tfwheel cache export", "accepts 1 arg(s), received 0"},
		{"a.sh", "tfwheel plan 'a", "without closing quote"},
		{"a.sh", "dagger call pick --index site", `unknown command "pick"`},
		{"a.sh", "dagger -m . call build-wheel --compiler gcc", "unknown flag: --compiler"},
		{"a.sh", "dagger call build-wheel --out dist", "unknown flag: --out"},
		{"a.sh", "dagger call publish dist", "artifacts is missing"},
		{"a.sh", "dagger call build-matrix artifacts --os centos7", "unknown flag: --os"},
		{"a.sh", `dagger call builder "${flags[@]}" publish --url a`, "unknown flag: --url"},
		{"a.sh", "dagger call build-matrix failure", `unknown command "failure"`},
		{"a.sh", "dagger call cache export entries", `unknown command "entries"`},
		{"a.sh", "dagger call cache import", "--archive is missing"},
		{"a.sh", `dagger call publish --artifacts dist --token "$TOKEN"`, "source of a secret"},
		{"a.md", "Run `tfwheel cache purge`.", `unknown command "purge"`},
		{"a.md", "Run `tfwheel plans`.", `unknown command "plans"`},
		{"a.md", "Run `tfwheel plan\n--nope`.", "--nope"},
		{"a.md", "```sh\ntfwheel plan \\\n  --nope\n```\n", "--nope"},
		{"a.md", "```console\n$ tfwheel plan --nope\nIt's output\n```\n", "--nope"},
		{"a.md", "Run:\n\n    dagger call plan \\\n      --nope\n", "--nope"},
		{"a.yml", "steps:\n  - run: tfwheel plan --os ${{ matrix.os }} --nope", "--nope"},
		{"a.yml", "job:\n  script:\n    - tfwheel plan --nope", "--nope"},
		{"a.yaml", "a: 1\n---\ncommand: [tfwheel, plan]\nargs: [--nope]", "--nope"},
		{"Makefile", "all:\n\ttfwheel plan --nope\n", "--nope"},
	} {
		if _, problems := checkCommands(c.name, c.text); len(problems) != 1 || !strings.Contains(problems[0], c.expected) {
			t.Errorf("%q returned %q, expected one problem that contains %q", c.text, problems, c.expected)
		}
	}
}

// The page's tables name tfwheel's flags without a command.
func TestS2IPageNamesOnlyRealFlags(t *testing.T) {
	commands := cli.NewParser().Commands()
	rows := regexp.MustCompile(`(?m)^\|[^|]*\|(.*)`).FindAllStringSubmatch(readRepositoryFile(t, "docs/s2i.md"), -1)
	if len(rows) == 0 {
		t.Fatal("found no table")
	}
	for _, row := range rows {
		for _, flag := range regexp.MustCompile("`--([a-z-]+)[ `]").FindAllStringSubmatch(row[1], -1) {
			if !slices.ContainsFunc(commands, func(command *cobra.Command) bool { return command.Flag(flag[1]) != nil }) {
				t.Errorf("no command has --%s", flag[1])
			}
		}
	}
}
