# configure writes python_bin_path.sh into this directory.
