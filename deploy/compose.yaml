# Stowage on PostgreSQL and ClamAV, with the files on a volume. Secrets come from deploy/.env: see docs/deployment.md.
name: stowage

services:
  stowage:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    restart: unless-stopped
    stop_grace_period: 60s
    ports:
      - 127.0.0.1:4000:4000
    environment:
      STOWAGE_PUBLIC_URL: ${STOWAGE_PUBLIC_URL:-http://localhost:4000}
      STOWAGE_SECRET: ${STOWAGE_SECRET:?set it in deploy/.env}
      STOWAGE_PREVIOUS_SECRET: ${STOWAGE_PREVIOUS_SECRET:-}
      STOWAGE_DATABASE_URL: postgres://stowage:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/stowage
      STOWAGE_CLAMD: tcp://clamav:3310
      STOWAGE_TRUST_PROXY: ${STOWAGE_TRUST_PROXY:-}
      STOWAGE_SMTP_URL: ${STOWAGE_SMTP_URL:-}
      STOWAGE_MAIL_FROM: ${STOWAGE_MAIL_FROM:-}
      # Empty, unless .env belongs to an installation whose files are in the s3 service below.
      STOWAGE_S3_ENDPOINT: ${S3_SECRET_KEY:+http://s3:8333}
      STOWAGE_S3_BUCKET: ${S3_SECRET_KEY:+stowage}
      <<: &s3-credentials
        AWS_ACCESS_KEY_ID: ${S3_SECRET_KEY:+stowage}
        AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:-}
    volumes:
      - stowage:/data
    depends_on:
      postgres:
        condition: service_healthy
      # Loading signatures takes minutes. Files that arrive meanwhile wait to be scanned.
      clamav:
        condition: service_started

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stowage
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # By TCP, because the server that initialises a new volume listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=stowage]
      interval: 5s
      retries: 30

  clamav:
    # Unlike clamav/clamav, this one is built for arm64 too.
    image: clamav/clamav-debian:stable
    init: true
    restart: unless-stopped
    # The image's own start-up outlives a dead clamd. As the main process, clamd is restarted with the container.
    command:
      - sh
      - -c
      - freshclam --stdout; freshclam --daemon --foreground --stdout --checks=12 & exec clamd --foreground
    environment:
      # StreamMaxLength must exceed the largest file that any workspace may upload.
      CLAMD_CONF_StreamMaxLength: 64M
      CLAMD_CONF_MaxFileSize: 1024M
      CLAMD_CONF_MaxScanSize: 2000M
      CLAMD_CONF_MaxFiles: 100000
      # Otherwise clamd calls a file clean when a limit stopped it from looking.
      CLAMD_CONF_AlertExceedsMax: "yes"
    volumes:
      - clamav:/var/lib/clamav

  # Only for moving files out of it: see docs/deployment.md. It acknowledges writes that a power cut would lose.
  s3:
    image: chrislusf/seaweedfs:4.18
    profiles: [seaweedfs]
    restart: unless-stopped
    command:
      - mini
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=0.0.0.0
      - -master.telemetry=false
      - -admin.ui=false
      - -webdav=false
      - -s3.port.iceberg=0
    environment: *s3-credentials
    volumes:
      - s3:/data

volumes:
  stowage:
  postgres:
  s3:
  clamav:
