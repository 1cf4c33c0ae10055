connections:
  wh:
    url: "jdbc:postgresql://${PGHOST}:${PGPORT}/shop"
    user: "${PGUSER}"
    password: "${PGPASSWORD}"

pairs:
  migration: {source: "wh:legacy.*", target: "wh:analytics.*"}
  finance: {source: "wh:legacy_finance.*", target: "wh:analytics_finance.*"}
