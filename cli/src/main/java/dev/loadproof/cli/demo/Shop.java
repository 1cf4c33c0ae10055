package dev.loadproof.cli.demo;

import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Generates a shop's tables and exports each twice: as CSV, faithfully, and as Parquet, with faults. */
record Shop(Path folder) {
    static final List<String> TABLES =
            List.of("customers", "products", "orders", "order_lines", "payments", "shipments", "reviews");

    private static final String GENERATE = """
            CREATE TABLE customers AS
            SELECT n AS customer_id,
                   ['Ada', 'Björn', 'Chidi', 'Dalia', 'Emre', 'Fen', 'Gita'][n % 7 + 1] || ' '
                       || ['Okafor', 'Lindqvist', 'Haddad', 'Novák', 'Tanaka'][n % 5 + 1] AS name,
                   ['GB', 'SE', 'NG', 'JP', 'US', 'NO'][n % 6 + 1] AS country,
                   DATE '2024-01-01' + CAST(n * 37 % 700 AS INTEGER) AS joined_on
            FROM range(1, 2001) AS numbers(n);

            CREATE TABLE products AS
            SELECT n AS product_id, 'SKU-' || lpad(CAST(n AS VARCHAR), 5, '0') AS sku,
                   CAST((199 + n * 731 % 9800) * 0.01 AS DECIMAL(18, 2)) AS price
            FROM range(1, 301) AS numbers(n);

            CREATE TABLE order_lines AS
            SELECT n AS line_id, (n + 2) // 3 AS order_id, n * 17 % 300 + 1 AS product_id, n * 7 % 4 + 1 AS quantity
            FROM range(1, 60001) AS numbers(n);

            CREATE TABLE orders AS
            SELECT order_id, order_id * 13 % 2000 + 1 AS customer_id,
                   DATE '2026-01-01' + CAST(order_id // 250 AS INTEGER) AS order_date,
                   CAST(sum(quantity * price) AS DECIMAL(18, 2)) AS total
            FROM order_lines JOIN products USING (product_id) GROUP BY order_id ORDER BY order_id;

            CREATE TABLE payments AS
            SELECT order_id AS payment_id, order_id, total AS amount, order_date + to_seconds(order_id * 97 % 86400) AS paid_at
            FROM orders;

            CREATE TABLE shipments AS
            SELECT order_id AS shipment_id, order_id,
                   ['Leeds', 'Malmö', 'Lagos', 'Osaka', 'San José', 'Tromsø', 'Austin'][order_id % 7 + 1] AS city,
                   order_date + to_minutes(1900 + order_id * 31 % 1440) AS shipped_at
            FROM orders WHERE order_id <= 4000;

            CREATE TABLE reviews AS
            SELECT order_id AS review_id, order_id * 3 % 5 + 1 AS stars,
                   ['Arrived early', NULL, 'As described', 'Would buy again'][order_id % 4 + 1] AS remark,
                   order_date + to_minutes(9000 + order_id * 53 % 1440) AS written_at
            FROM orders WHERE order_id <= 1200""";

    private static final Map<String, String> FAULTY = Map.of(
            "orders",
                    "SELECT * REPLACE (CASE WHEN order_date = '2026-02-14' THEN CAST(round(total) AS DECIMAL(18, 2)) ELSE total END AS total) FROM orders",
            "order_lines", "SELECT * FROM order_lines WHERE line_id NOT BETWEEN 41001 AND 41012",
            "shipments", """
                    SELECT * REPLACE (replace(replace(replace(city, 'ö', 'Ã¶'), 'é', 'Ã©'), 'ø', 'Ã¸') AS city,
                                      shipped_at + INTERVAL 330 MINUTE AS shipped_at) FROM shipments""",
            "reviews",
                    "SELECT * REPLACE (coalesce(remark, '') AS remark, written_at + INTERVAL 330 MINUTE AS written_at) FROM reviews");
    private static final String LAST_PAYMENTS = "payment_id > 19500";

    void export(Warehouse duckDb) {
        try (Session session = duckDb.write()) {
            session.update(GENERATE);
            BiConsumer<String, Path> write = (query, file) -> session.update(
                    "COPY (" + query + ") TO " + session.dialect().literal(file.toString()));
            for (String table : TABLES) {
                write.accept("FROM " + table, csvOf(table));
                write.accept(
                        table.equals("payments")
                                ? "FROM payments WHERE NOT " + LAST_PAYMENTS
                                : FAULTY.getOrDefault(table, "FROM " + table),
                        parquetOf(table).get(0));
            }
            for (Path file : parquetOf("payments").subList(1, 3)) {
                write.accept("FROM payments WHERE " + LAST_PAYMENTS, file);
            }
        }
    }

    Path csvOf(String table) {
        return folder.resolve(table + ".csv");
    }

    /** The last file of payments was delivered twice. */
    List<Path> parquetOf(String table) {
        return (table.equals("payments") ? Stream.of("_1", "_2", "_2_resent") : Stream.of(""))
                .map(part -> folder.resolve(table + part + ".parquet"))
                .toList();
    }
}
