ARG BASE=python:3.11-slim

FROM ${BASE} AS build
# For example "[ray]".
ARG EXTRAS=""
COPY . /source
# The build fetches the models, checks their hashes and embeds them: the image needs no network.
RUN python3 -m venv /opt/druide \
    && /opt/druide/bin/pip install --no-cache-dir -c /source/constraints.txt "/source${EXTRAS}"

FROM ${BASE}
# Without the empty file, a Ray head asks cloud metadata addresses where it runs.
RUN useradd --uid 10001 --create-home druide \
    && install -d -o druide -g druide -m 700 /data \
    && echo '{}' > /home/druide/ray_bootstrap_config.yaml
COPY --from=build /opt/druide /opt/druide
ENV PATH=/opt/druide/bin:$PATH \
    DRUIDE_HOST=0.0.0.0 \
    DRUIDE_PORT=8000 \
    DRUIDE_DATA_DIR=/data \
    ORT_DISABLE_TELEMETRY=1 \
    RAY_USAGE_STATS_ENABLED=0
COPY docker/healthcheck.py /opt/druide/
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=20s CMD ["python3", "/opt/druide/healthcheck.py"]
ENTRYPOINT ["druide"]
CMD ["serve"]
