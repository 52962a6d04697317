FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -o /sightline ./cmd/sightline

FROM debian:bookworm-slim
COPY scripts/install-browser.sh /tmp/
RUN sh /tmp/install-browser.sh tini && rm -rf /var/lib/apt/lists/* /tmp/install-browser.sh \
  && useradd --create-home --uid 10001 sightline && install -d -o sightline /data
COPY --from=build /sightline /usr/local/bin/sightline
USER 10001
ENV SIGHTLINE_LISTEN=0.0.0.0:4870 SIGHTLINE_DATA_DIR=/data
VOLUME /data
EXPOSE 4870
# An init reaps the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "sightline"]
CMD ["serve"]
