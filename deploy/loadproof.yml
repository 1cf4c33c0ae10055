# The configuration that the four services of docker-compose.yml share.
connections:
  wh: {url: "jdbc:postgresql://postgres/warehouse", user: loadproof, password: "${POSTGRES_PASSWORD}"}

kafka:    {bootstrap-servers: "kafka:29092"}
registry: {url: "http://schema-registry:8081"}
store:    {url: "jdbc:postgresql://postgres/loadproof", user: loadproof, password: "${POSTGRES_PASSWORD}"}

http:
  host: 0.0.0.0
  tokens:
    - {name: admin, token: "${LOADPROOF_TOKEN}"}

load:
  roots: [/files]
