# Kafka, Confluent's Schema Registry, PostgreSQL and the four services. See docs/operations.md.
#   LOADPROOF_TOKEN=... POSTGRES_PASSWORD=... docker compose up --build

x-service: &service
  build: .
  restart: unless-stopped
  user: "10001"
  environment:
    LOADPROOF_TOKEN: ${LOADPROOF_TOKEN:?set it to a secret that callers will send}
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
  volumes:
    - ./deploy/loadproof.yml:/data/loadproof.yml:ro
    - ./deploy/files:/files:ro
  depends_on:
    kafka: {condition: service_healthy}
    schema-registry: {condition: service_healthy}
    postgres: {condition: service_healthy}
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/actuator/health"]
    interval: 10s
    timeout: 5s
    start_period: 90s
    retries: 6

services:
  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    user: appuser
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:29092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:29092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD-SHELL, "/opt/kafka/bin/kafka-broker-api-versions.sh --bootstrap-server kafka:29092 >/dev/null"]
      interval: 10s
      timeout: 15s
      start_period: 30s
      retries: 10

  schema-registry:
    image: confluentinc/cp-schema-registry:7.9.0
    restart: unless-stopped
    user: appuser
    ports: ["127.0.0.1:8085:8081"]
    environment:
      SCHEMA_REGISTRY_HOST_NAME: schema-registry
      SCHEMA_REGISTRY_LISTENERS: http://0.0.0.0:8081
      SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS: PLAINTEXT://kafka:29092
      SCHEMA_REGISTRY_KAFKASTORE_TOPIC_REPLICATION_FACTOR: 1
    depends_on:
      kafka: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8081/subjects"]
      interval: 10s
      timeout: 5s
      start_period: 30s
      retries: 10

  postgres:
    image: postgres:17.5-bookworm
    restart: unless-stopped
    user: postgres
    ports: ["127.0.0.1:5432:5432"]
    environment:
      POSTGRES_USER: loadproof
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/create-warehouse.sql:/docker-entrypoint-initdb.d/create-warehouse.sql:ro
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, loadproof]
      interval: 5s
      timeout: 5s
      retries: 12

  load-service:
    <<: *service
    command: [serve, load, --port, "8080"]
    ports: ["127.0.0.1:8081:8080"]

  fingerprint-service:
    <<: *service
    command: [serve, fingerprint, --port, "8080"]

  diff-service:
    <<: *service
    command: [serve, diff, --port, "8080"]

  report-service:
    <<: *service
    command: [serve, report, --port, "8080"]
    ports: ["127.0.0.1:8080:8080"]

volumes:
  kafka:
  postgres:
