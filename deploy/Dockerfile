# From the repository's root: docker build -f deploy/Dockerfile -t kkini .
FROM python:3.11-slim AS build
COPY . /src
RUN python -m venv /opt/kkini \
    && /opt/kkini/bin/pip install --no-cache-dir -c /src/requirements.txt /src

FROM python:3.11-slim
COPY --from=build /opt/kkini /opt/kkini
RUN useradd --uid 10001 --home-dir /var/lib/kkini --no-create-home kkini \
    && install -d -o kkini -g kkini -m 700 /var/lib/kkini
# The health port stays on the container's loopback. The webhook must be reached from outside.
ENV PATH=/opt/kkini/bin:$PATH KKINI_WEBHOOK_LISTEN=0.0.0.0:8443
USER kkini
WORKDIR /var/lib/kkini
VOLUME /var/lib/kkini
HEALTHCHECK --interval=60s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 9464, timeout=10); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["kkini"]
CMD ["run"]
