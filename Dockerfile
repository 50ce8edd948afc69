FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /opt/weakside \
 && /opt/weakside/bin/pip install --no-cache-dir -c /source/constraints.txt /source

# Kernels are compiled once, here, for a class of processor and not for the one that builds the image.
# x86-64-v3 is any with AVX2.
FROM python:3.11-slim-bookworm AS for-amd64
ENV DEFAULT_CPU=x86-64-v3
FROM python:3.11-slim-bookworm AS for-arm64
ENV DEFAULT_CPU=generic

FROM for-${TARGETARCH:-amd64}
COPY --from=build /opt/weakside /opt/weakside

ARG CPU=$DEFAULT_CPU
ENV PATH=/opt/weakside/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/weakside \
    NUMBA_CPU_NAME=$CPU \
    NUMBA_CPU_FEATURES="" \
    WEAKSIDE_HOST=0.0.0.0 \
    WEAKSIDE_DATA_DIR=/data
RUN useradd --uid 10001 --create-home weakside \
 && install -d -o weakside -g weakside /data /var/cache/weakside
USER 10001
RUN python -c "from weakside.engine import warm_up; warm_up()" \
 && python -c "from weakside.feeds.basketball.check import warm_up; warm_up()"

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["weakside"]
CMD ["serve"]
