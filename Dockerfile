ARG PYTHON_IMAGE=python:3.11-slim
FROM ${PYTHON_IMAGE}

ENV PATH=/opt/puzzlemill/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/puzzlemill/kernels \
    PUZZLEMILL_PORTABLE_KERNELS=1 \
    PUZZLEMILL_TABLES=/var/cache/puzzlemill/tables

# The dependencies have a layer of their own, which a change of the source leaves in place.
# Their tests get no byte code, and neither does a file that this Python cannot parse.
COPY pyproject.toml docker/requirements.py /src/
RUN python -m venv /opt/puzzlemill \
 && python /src/requirements.py /src/pyproject.toml > /src/requirements.txt \
 && pip install --no-cache-dir --no-compile --requirement /src/requirements.txt \
 && (python -m compileall -qq -j 0 -x /tests/ /opt/puzzlemill/lib || true)

COPY . /src
RUN pip install --no-cache-dir --no-deps --no-build-isolation /src

# Which kernels to compile now: "all", or groups of `puzzlemill compile`. They serve any x86-64
# processor with AVX2, and the file `keep` saves them from being pruned as the image grows old.
# Any user may write the cache, since an older processor compiles its own kernels, and `cli`
# may run as the owner of the mounted folder.
ARG KERNELS=all
RUN puzzlemill compile ${KERNELS} \
 && touch "$NUMBA_CACHE_DIR/puzzlemill/keep" \
 && useradd --uid 1000 --create-home puzzlemill \
 && mkdir -p "$PUZZLEMILL_TABLES" /data \
 && chown puzzlemill /data \
 && chmod -R a+rwX /var/cache/puzzlemill

USER 1000
WORKDIR /data
ENTRYPOINT ["puzzlemill"]
CMD ["--help"]
