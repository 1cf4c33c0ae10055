sources:
  - name: raw
    tables: [{name: customers}, {name: orders}]

models:
  - name: customers
    columns:
      - {name: customer_id, data_tests: [unique, not_null]}
  - name: orders
    columns:
      - {name: order_id, data_tests: [unique, not_null]}
