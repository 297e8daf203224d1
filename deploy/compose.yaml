# Stowage on PostgreSQL, an S3 store and ClamAV. Secrets come from deploy/.env: see docs/deployment.md.
name: stowage

x-s3-credentials: &s3-credentials
  AWS_ACCESS_KEY_ID: stowage
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET_KEY:?set it in deploy/.env}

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
      <<: *s3-credentials
      STOWAGE_PUBLIC_URL: ${STOWAGE_PUBLIC_URL:-http://localhost:4000}
      STOWAGE_SECRET: ${STOWAGE_SECRET:?set it in deploy/.env}
      STOWAGE_DATABASE_URL: postgres://stowage:${POSTGRES_PASSWORD:?set it in deploy/.env}@postgres/stowage
      STOWAGE_S3_ENDPOINT: http://s3:8333
      STOWAGE_S3_BUCKET: stowage
      STOWAGE_CLAMD: tcp://clamav:3310
      STOWAGE_TRUST_PROXY: ${STOWAGE_TRUST_PROXY:-}
      STOWAGE_SMTP_URL: ${STOWAGE_SMTP_URL:-}
      STOWAGE_MAIL_FROM: ${STOWAGE_MAIL_FROM:-}
    volumes:
      - stowage:/data
    depends_on:
      postgres:
        condition: service_healthy
      s3-setup:
        condition: service_completed_successfully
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

  s3:
    image: &seaweedfs chrislusf/seaweedfs:4.18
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
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, http://127.0.0.1:8333/healthz]
      interval: 5s
      retries: 30

  # Makes the bucket, and turns on fsync: without it SeaweedFS acknowledges bytes that a power cut would lose.
  s3-setup:
    image: *seaweedfs
    network_mode: service:s3
    entrypoint: [sh, -c]
    command:
      - >-
        printf '%s\n' 's3.bucket.create -name stowage' 'fs.configure -locationPrefix=/buckets/ -fsync -apply'
        | weed shell -master=127.0.0.1:9333
    depends_on:
      s3:
        condition: service_healthy

  # The image runs freshclam beside clamd, and the volume keeps what it downloads.
  clamav:
    image: clamav/clamav:stable
    restart: unless-stopped
    environment:
      FRESHCLAM_CHECKS: 12
      # StreamMaxLength must exceed the largest file that any workspace may upload.
      CLAMD_CONF_StreamMaxLength: 64M
      CLAMD_CONF_MaxFileSize: 500M
      CLAMD_CONF_MaxScanSize: 400M
      # Otherwise clamd calls a file clean when a limit stopped it from looking.
      CLAMD_CONF_AlertExceedsMax: "yes"
    volumes:
      - clamav:/var/lib/clamav

volumes:
  stowage:
  postgres:
  s3:
  clamav:
