# export WEAKSIDE_FEED_TOKEN=$(openssl rand -hex 16) WEAKSIDE_VIEW_TOKEN=$(openssl rand -hex 16)
# docker compose up, then open http://THIS_MACHINE:8000/#token=VIEW_TOKEN
services:
  weakside:
    build: .
    image: weakside:0.2.0
    ports: ["8000:8000"]
    environment:
      WEAKSIDE_REDIS_URL: redis://redis:6379
      WEAKSIDE_FEED_TOKEN: ${WEAKSIDE_FEED_TOKEN:?set it to a long random string}
      WEAKSIDE_VIEW_TOKEN: ${WEAKSIDE_VIEW_TOKEN:?set it to another}
    depends_on:
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s
    restart: unless-stopped

  redis:
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --save, ""]
    volumes: ["games:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 60s
    restart: unless-stopped

volumes:
  games:
