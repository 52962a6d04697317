# Three replicas behind Traefik. docs/deploy.md explains the routes and the sizes.
name: sightline

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # A call may run for 90 s, and is let finish.
  stop_grace_period: 100s

x-replica: &replica
  <<: *confined
  build: ..
  # Docker's own seccomp profile denies the namespaces that Chromium's sandbox needs.
  security_opt: ["no-new-privileges:true", "seccomp=./seccomp/sightline.json"]
  tmpfs: ["/tmp:size=512m", "/home/sightline:size=64m,uid=10001"]
  mem_limit: 2g
  cpus: 2

x-settings: &settings
  SIGHTLINE_TOKEN: ${SIGHTLINE_TOKEN:?set it to a long random string, as from openssl rand -hex 32}
  SIGHTLINE_PUBLIC_HOSTS: ${SIGHTLINE_PUBLIC_HOSTS:-}
  SIGHTLINE_ALLOW_HOSTS: ${SIGHTLINE_ALLOW_HOSTS:-}
  SIGHTLINE_MAX_SESSIONS: "12"

services:
  gateway:
    <<: *confined
    image: traefik:v3.7.1
    user: "65532"
    environment:
      REPLICAS: "3"
      REPLICA_URL: http://sightline-%d:4870
    volumes: ["./traefik:/etc/traefik:ro"]
    # On loopback, since there is no TLS here.
    ports: ["127.0.0.1:4870:4870", "127.0.0.1:4871:4871"]
    mem_limit: 256m
    healthcheck:
      test: [CMD, traefik, healthcheck]
      interval: 10s

  sightline-0:
    <<: *replica
    environment: { <<: *settings, SIGHTLINE_NODE_NAME: sightline-0 }
    volumes: ["data-0:/data"]

  sightline-1:
    <<: *replica
    environment: { <<: *settings, SIGHTLINE_NODE_NAME: sightline-1 }
    volumes: ["data-1:/data"]

  sightline-2:
    <<: *replica
    environment: { <<: *settings, SIGHTLINE_NODE_NAME: sightline-2 }
    volumes: ["data-2:/data"]

volumes:
  data-0:
  data-1:
  data-2:
