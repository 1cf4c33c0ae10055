# For the image's own command, up. In a container, only an address other than loopback can be reached, and that needs a token.
connections:
  wh: {url: "jdbc:duckdb:warehouse.duckdb"}

http:
  host: 0.0.0.0
  tokens:
    - {name: admin, token: "${LOADPROOF_TOKEN}"}

load:
  roots: [/files]
