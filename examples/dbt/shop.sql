-- A shop's raw tables, and the reports that its old scripts make of them. The dbt models are to replace those scripts.
CREATE SCHEMA raw;
CREATE SCHEMA legacy;
CREATE SCHEMA legacy_finance;

CREATE TABLE raw.customers AS
SELECT n AS id, 'customer' || n || '@example.com' AS email, CASE WHEN n % 3 = 0 THEN 'NO' ELSE 'GB' END AS country
FROM generate_series(1, 30) AS numbers (n);

CREATE TABLE raw.orders AS
SELECT n AS id, n % 30 + 1 AS customer_id, DATE '2026-03-01' + CAST(n % 7 AS INTEGER) AS ordered_on, n * 125 AS cents
FROM generate_series(1, 200) AS numbers (n);

CREATE TABLE legacy.customers AS
SELECT id AS customer_id, email, country FROM raw.customers;

CREATE TABLE legacy.orders AS
SELECT id AS order_id, customer_id, ordered_on, CAST(cents / 100.0 AS DECIMAL(12, 2)) AS total FROM raw.orders;

CREATE TABLE legacy_finance.revenue AS
SELECT ordered_on, CAST(sum(total) AS DECIMAL(12, 2)) AS revenue FROM legacy.orders GROUP BY ordered_on;
