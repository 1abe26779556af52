# UNTESTED: this file has never been run. docs/operations.md explains it.
services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: regreen
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to letters and digits, in a .env file}
    volumes: [database:/var/lib/postgresql/data]
    networks: [storage]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=regreen]
      interval: 2s
      retries: 30

  server:
    build: .
    restart: unless-stopped
    stop_grace_period: 1m
    depends_on:
      database: { condition: service_healthy }
    ports: ["127.0.0.1:3000:3000"]
    environment:
      DATABASE_URL: postgresql://regreen:${POSTGRES_PASSWORD}@database/regreen
      REGREEN_URL: ${REGREEN_URL:-http://127.0.0.1:3000}
      REGREEN_RUNNERS: 0
      GITHUB_TOKEN:
    volumes: [data:/data]
    networks: [default, storage]

  # Runs your projects' code, so it is kept off the database's network.
  # Create a runner token in the dashboard, then: docker compose --profile runner up --detach
  runner:
    build: .
    profiles: [runner]
    command: [runner]
    restart: unless-stopped
    stop_grace_period: 30s
    shm_size: 1gb
    healthcheck: { disable: true }
    depends_on:
      server: { condition: service_healthy }
    environment:
      REGREEN_URL: http://server:3000
      REGREEN_RUNNER_TOKEN:
      ANTHROPIC_API_KEY:
      GITHUB_TOKEN:

networks:
  storage: { internal: true }

volumes:
  database:
  data:
