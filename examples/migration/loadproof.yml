connections:
  old: {url: "jdbc:duckdb:old.duckdb"}
  new: {url: "jdbc:${NEW_URL}"}

pairs:
  migration:
    source: old:main.*
    target: new:public.*
    tables:
      invoice:
        metrics: [{name: revenue, sql: "sum(total)"}]
