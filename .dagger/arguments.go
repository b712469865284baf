package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"dagger/tfwheel/internal/dagger"
	"tfwheel/pipeline/options"
)

// The methods in this file convert Dagger's objects to option values. They return the zero value for
// an absent argument. Files and directories are copied into this function's container.

func (s *session) recordError(flag string, err error) {
	if err != nil && s.argumentErr == nil {
		s.argumentErr = fmt.Errorf("--%s: %w", flag, err)
	}
}

func (s *session) readSecret(flag string, secret *dagger.Secret) options.Secret {
	if secret == nil {
		return ""
	}
	value, err := secret.Plaintext(s.ctx)
	s.recordError(flag, err)
	return options.Secret(value)
}

func (s *session) copyFile(flag string, file *dagger.File) options.File {
	if file == nil {
		return ""
	}
	directory, directoryErr := s.engine.CreateTempDirectory()
	name, nameErr := file.Name(s.ctx)
	path, err := filepath.Join(directory, filepath.Base(name)), cmp.Or(directoryErr, nameErr)
	if err == nil {
		_, err = file.Export(s.ctx, path)
	}
	s.recordError(flag, err)
	return options.File(path)
}

func (s *session) copyFiles(flag string, files []*dagger.File) (paths []options.File) {
	for _, file := range files {
		paths = append(paths, s.copyFile(flag, file))
	}
	return paths
}

func (s *session) copyDirectory(flag string, directory *dagger.Directory) options.Directory {
	if directory == nil {
		return ""
	}
	path, err := s.engine.CreateTempDirectory()
	if err == nil {
		_, err = directory.Export(s.ctx, path)
	}
	s.recordError(flag, err)
	return options.Directory(path)
}

// loadCheckout leaves directory on the engine, and returns the placeholder that suggested commands show for it.
func (s *session) loadCheckout(flag string, directory *dagger.Directory) options.Checkout { //nolint:unparam // generated code calls every converter alike
	if directory == nil {
		return ""
	}
	id, err := directory.ID(s.ctx)
	if err == nil {
		s.Checkout, err = s.engine.LoadDirectory(string(id))
	}
	s.recordError(flag, err)
	return "CHECKOUT"
}
