# Each target installs its missing tools from conda-forge or Debian, or prints the command that does.

# The Dagger runner mounts this binary into builders, so it must be static.
export CGO_ENABLED := 0

tool := go run ./internal/testenv/cmd/tool
files = $$(git ls-files --cached --others --exclude-standard $(1))

.PHONY: build demo test test-real test-engine bench lint

build:
	go build -o bin/tfwheel ./cmd/tfwheel

demo: build
	bazel=$$($(tool) bazel 5) && python=$$($(tool) python 3.12) && wheels=$$($(tool) wheelhouse 3.12) && \
	bin/tfwheel build-wheel --runner host --source testdata/miniature --rules testdata/miniature.yaml \
		--cpu native --bazel-binary "$$bazel" --python "$$python" --pip-index "$$wheels"

test:
	go test -timeout 20m ./...

test-real:
	go test -timeout 60m -p 1 -tags real -run '^TestReal' ./...

test-engine:
	go test -timeout 60m -p 1 -count 1 -tags engine -run '^TestEngine' ./dockerfiles ./internal/e2e

bench:
ifeq ($(SCENARIO),real)
	go run ./internal/replay
else
	go run ./internal/bench $(if $(SCENARIO),-scenario $(SCENARIO))
endif

lint: bin/_dagger
	$$($(tool) executable golangci-lint) run ./... ./bin/_dagger
	! gofmt -l $(call files,'.dagger/*.go') | grep .
	go -C .dagger list -e -deps . > /dev/null # as the engine does; if this fails, run dagger develop with v0.21.12
	GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l' -o /dev/null ./cmd/tfwheel
	$$($(tool) executable shellcheck) $(call files,'*.sh' .ci/run testdata/miniature/configure)
	$$($(tool) executable ruff) check $(call files,'*.py')
	mypy=$$($(tool) executable mypy) && for file in $(call files,'pipeline/*.py' ':!*/testdata/*'); do "$$mypy" "$$file" || exit; done

# Dagger's generated client needs an engine. The SDK has the same API, so a copy is checked against that.
.PHONY: bin/_dagger
bin/_dagger:
	rm -rf $@ && mkdir -p $@
	for file in $(call files,'.dagger/*.go'); do \
		sed 's|"dagger/tfwheel/internal/dagger"|"dagger.io/dagger"|' "$$file" > $@/$${file#*/}; done
	printf 'package main\n\nimport "dagger.io/dagger"\n\nvar dag *dagger.Client\n\nfunc main() {}\n' > $@/generated.go
