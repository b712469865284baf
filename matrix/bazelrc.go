package matrix

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"tfwheel/matrix/spec"
)

// BazelRC is the content of the rc files of one build, with their imports inlined.
type BazelRC struct {
	lines   []rcLine
	imports []string // absolute paths that the tree's files import, whether or not they exist
}

type rcLine struct {
	file            string // relative to the tree, or absolute
	command, config string
	words           []string
}

// ReadBazelRC parses files and their imports. read takes a path that is absolute or relative to the tree.
// A file that it cannot read is skipped, because Bazel reports a missing import itself.
func ReadBazelRC(files []string, read func(path string) ([]byte, error)) BazelRC {
	var rc BazelRC
	visited := map[string]bool{}
	var visit func(file string, fromTree bool)
	visit = func(file string, fromTree bool) {
		if path.Base(file) == spec.ConfigureRC || strings.HasPrefix(file, "../") {
			return
		}
		if fromTree && path.IsAbs(file) {
			rc.imports = append(rc.imports, file)
		}
		if visited[file] {
			return
		}
		visited[file] = true
		text, _ := read(file)
		for line := range strings.Lines(lineContinuation.Replace(string(text))) {
			switch words := splitRCWords(line); {
			case len(words) < 2:
			case words[0] == "import" || words[0] == "try-import":
				visit(path.Clean(strings.TrimPrefix(words[1], "%workspace%/")), fromTree)
			default:
				command, config, _ := strings.Cut(words[0], ":")
				rc.lines = append(rc.lines, rcLine{file, command, config, words[1:]})
			}
		}
	}
	for _, file := range files {
		visit(file, !path.IsAbs(file))
	}
	return rc
}

var lineContinuation = strings.NewReplacer("\\\r\n", "", "\\\n", "")

// splitRCWords follows Bazel's tokenizer, which is not a shell's: a backslash escapes inside any quotes,
// and an unquoted # starts a comment inside a word too.
func splitRCWords(line string) (words []string) {
	var word strings.Builder
	endWord := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	var quote rune
	escaped := false
	for _, c := range strings.TrimSpace(line) {
		switch {
		case escaped:
			word.WriteRune(c)
			escaped = false
		case c == '\\':
			escaped = true
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(c)
		case c == '#':
			endWord()
			return words
		case c == '\'' || c == '"':
			quote = c
		case unicode.IsSpace(c):
			endWord()
		default:
			word.WriteRune(c)
		}
	}
	endWord()
	return words
}

// buildCommands are the rc commands whose flags `bazel build` inherits.
var buildCommands = []string{"always", "common", "build"}

// expandRC returns the flags that rc adds to build, and the other rc flags that
// Bazel may print: those for startup and for tests.
func (r *Rules) expandRC(rc BazelRC, build *spec.Build) (effective, printed []bazelFlag) {
	if len(rc.lines) == 0 {
		return nil, nil
	}
	expanded := map[string]bool{}
	var expandConfig func(name string)
	expandFlag := func(flag string) {
		// configure selects the cuda config, and overrides its variables in later lines.
		if name, isConfig := strings.CutPrefix(flag, "--config="); isConfig && (name != "cuda" || build.CUDA == nil) {
			expandConfig(name)
		} else if flag == "--enable_platform_specific_config" || flag == "--enable_platform_specific_config=true" {
			expandConfig("linux")
		}
	}
	expandConfig = func(name string) {
		if expanded[name] {
			return
		}
		expanded[name] = true
		for _, line := range rc.lines {
			if line.config != name {
				continue
			}
			flags, _ := r.splitFlags(line.words)
			if line.command == "startup" || line.command == "test" {
				printed = append(printed, r.classifyFlags(flags, line.file)...)
			} else if slices.Contains(buildCommands, line.command) {
				for _, flag := range flags {
					effective = append(effective, r.classifyFlag(flag, line.file))
					expandFlag(flag)
				}
			}
		}
	}
	expandConfig("")
	for _, flag := range slices.Concat(build.Recipe.Flags, build.Recipe.RunFlags) {
		expandFlag(flag)
	}
	return effective, printed
}
