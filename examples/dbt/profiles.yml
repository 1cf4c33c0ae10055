shop:
  target: prod
  outputs:
    prod: &postgres
      type: postgres
      host: "{{ env_var('PGHOST') }}"
      port: "{{ env_var('PGPORT') | int }}"
      user: "{{ env_var('PGUSER') }}"
      password: "{{ env_var('PGPASSWORD') }}"
      dbname: shop
      schema: analytics
    pr:
      <<: *postgres
      schema: pr
