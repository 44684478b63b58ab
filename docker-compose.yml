# Scaled mode. docs/deployment.md says what to put in .env.

x-longthread: &longthread
  build: .
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgres://longthread:${POSTGRES_PASSWORD:?set it in .env}@postgres/longthread
    REDIS_URL: redis://redis
    LONGTHREAD_SECRET_KEY: ${LONGTHREAD_SECRET_KEY:?set it in .env}
    LONGTHREAD_URL: ${LONGTHREAD_URL:-http://localhost:8000}
    # A proxy on the host reaches the container from Docker's private ranges.
    FORWARDED_ALLOW_IPS: 172.16.0.0/12,192.168.0.0/16
  extra_hosts:
    - host.docker.internal:host-gateway
  env_file:
    - path: .env
      required: false
  volumes:
    - data:/data
    - models:/home/longthread/.cache
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *longthread
    command: longthread --host 0.0.0.0 --no-browser
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://localhost:8000/health/')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *longthread
    command: longthread worker --heartbeat /tmp/heartbeat
    healthcheck:
      test: find /tmp/heartbeat -mmin -1 | grep -q .
      interval: 10s
      start_period: 30s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: longthread
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    # By default, PostgreSQL logs a failed statement and its row, words and all.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username longthread
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing in Redis needs keeping, and streamed text passes through it.
    command: [redis-server, --save, "", --appendonly, "no"]
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  data:
  models:
  postgres:
