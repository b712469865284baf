# Every combination of the lists below. Unsupported ones are listed with their reasons and
# skipped: here, TensorFlow 1.9 on Python 3.7. Any other flag of a request can be a key too.
os: [fedora28, centos7]
python: [2.7, 3.6, 3.7]
tensorflow: [1.9, 1.15]
cpu: [x86-64-v3, avx]
check: full

exclude:
  - os: centos7
    python: 2.7

# Single cells. An unsupported one fails the entire matrix.
include:
  - os: ubuntu22.04
    python: 3.10
    tensorflow: 2.10
    cpu: x86-64-v3
    configure: TF_ENABLE_XLA=0
