sources:
  - name: raw
    database: raw
    schema: main
    tables:
      - name: orders
      - name: products
