# A Rocks roll around the RPM of `tfwheel package`. It has NOT been run on Rocks.
# On a frontend:  make ARTIFACT=path/to/dist/tf1.14.0-py3.6-centos7.v3

TFWHEEL ?= tfwheel
PACKAGE_FLAGS ?= --runner host

include version.mk
-include $(ROLLSROOT)/etc/Rolls.mk

.DEFAULT_GOAL := all
.PHONY: all stage
all: stage
	$(MAKE) roll

# Rocks puts all of RPMS/ on the roll, and installs the packages that the node file names.
stage:
	@test -n "$(ARTIFACT)" || { echo "ARTIFACT is not set: set it to an artifact directory that build-wheel created" >&2; exit 2; }
	rm -rf staged
	$(TFWHEEL) package "$(ARTIFACT)" --requirements requirements.txt --prefix /opt \
	    --module-dir /usr/share/Modules/modulefiles --rpm-release $(RELEASE) --out staged $(PACKAGE_FLAGS)
	mkdir -p RPMS/x86_64
	rm -f RPMS/x86_64/tensorflow-*.rpm
	cp staged/package-*/*.rpm RPMS/x86_64/
	name=$$(rpm -qp --queryformat '%{NAME}' staged/package-*/*.rpm) && \
	    sed "s/@PACKAGE@/$$name/" nodes/tensorflow.xml.in >nodes/tensorflow.xml
