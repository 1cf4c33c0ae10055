package dev.loadproof.testkit.snowflake;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** What the loopback server answers, in the shapes that the driver reads. */
public record Reply(int status, Map<String, Object> body) {
    static final int SELECT = 0x1000;
    static final int DML = 0x3100;
    static final int COPY = 0x3600;
    static final int SHOW = 0x4400;
    static final int DDL = 0x6000;

    /** A failed statement. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Reply reply;

        Failure(int code, String sqlState, String message) {
            super(message);
            reply = error(code, sqlState, message);
        }
    }

    public static Reply http(int status) {
        return new Reply(status, Map.of());
    }

    public static Reply error(int code, String sqlState, String message) {
        String digits = String.format(Locale.ROOT, "%06d", code);
        Map<String, Object> data = Map.of("errorCode", digits, "sqlState", sqlState);
        return new Reply(200, Map.of("success", false, "code", digits, "message", message, "data", data));
    }

    static Reply data(Map<String, Object> data) {
        return new Reply(200, Map.of("success", true, "data", data));
    }

    static Reply done() {
        return shown(List.of("status"), List.of(List.of("Statement executed successfully.")), DDL);
    }

    public static Reply shown(List<String> labels, List<? extends List<?>> rows) {
        return shown(labels, rows, SHOW);
    }

    /** A column is a number if it holds one, and text otherwise. */
    static Reply shown(List<String> labels, List<? extends List<?>> rows, int statementType) {
        List<Map<String, Object>> columns = IntStream.range(0, labels.size())
                .mapToObj(i -> column(
                        labels.get(i),
                        rows.stream().anyMatch(row -> row.get(i) instanceof Number) ? "fixed" : "text",
                        0))
                .toList();
        return result(
                columns,
                rows.stream()
                        .map(row -> row.stream()
                                .map(cell -> cell == null ? null : cell.toString())
                                .toList())
                        .toList(),
                statementType);
    }

    static Reply of(ResultSet rows) throws SQLException {
        ResultSetMetaData meta = rows.getMetaData();
        List<Map<String, Object>> columns = new ArrayList<>();
        for (int i = 1; i <= meta.getColumnCount(); i++) {
            String type = typeOf(meta.getColumnTypeName(i));
            int scale = type.startsWith("timestamp") ? 9 : Math.max(0, meta.getScale(i));
            columns.add(column(Tokens.decode(meta.getColumnLabel(i)), type, scale));
        }
        List<List<String>> cells = new ArrayList<>();
        while (rows.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= columns.size(); i++) {
                String text = rows.getString(i);
                row.add(
                        text == null
                                ? null
                                : cell(text, (String) columns.get(i - 1).get("type")));
            }
            cells.add(row);
        }
        return result(columns, cells, SELECT);
    }

    private static String typeOf(String duckDbType) {
        if (duckDbType.matches("DECIMAL.*|U?[A-Z]*INT(EGER)?")) {
            return "fixed";
        }
        if (duckDbType.startsWith("TIMESTAMP")) {
            return duckDbType.matches(".*(TZ|ZONE).*") ? "timestamp_ltz" : "timestamp_ntz";
        }
        return Map.of("DOUBLE", "real", "BOOLEAN", "boolean", "DATE", "date").getOrDefault(duckDbType, "text");
    }

    /** A float loses digits on the way, as it is reported to in Snowflake's JSON results. */
    private static String cell(String text, String type) {
        return switch (type) {
            case "boolean" -> text.equals("true") ? "1" : "0";
            case "fixed" -> new BigDecimal(text).toPlainString();
            case "real" -> String.format(Locale.ROOT, "%.10g", Double.parseDouble(text));
            case "date" -> String.valueOf(LocalDate.parse(text).toEpochDay());
            case "timestamp_ltz", "timestamp_ntz" -> {
                String iso = text.replace(' ', 'T').replaceFirst("(:\\d\\d[+-]\\d\\d)$", "$1:00");
                Instant instant = OffsetDateTime.parse(
                                type.endsWith("ntz") ? iso + "Z" : iso.replaceFirst("\\+00$", "Z"))
                        .toInstant();
                yield BigDecimal.valueOf(instant.getEpochSecond())
                        .add(BigDecimal.valueOf(instant.getNano(), 9))
                        .toPlainString();
            }
            default -> text;
        };
    }

    private static Map<String, Object> column(String name, String type, int scale) {
        return Map.of(
                "name",
                name,
                "type",
                type,
                "precision",
                38,
                "scale",
                scale,
                "nullable",
                true,
                "length",
                0,
                "byteLength",
                0);
    }

    private static Reply result(List<Map<String, Object>> columns, List<List<String>> rows, int statementType) {
        return data(Map.of(
                "version",
                1,
                "statementTypeId",
                statementType,
                "queryResultFormat",
                "json",
                "rowtype",
                columns,
                "rowset",
                rows,
                "total",
                rows.size(),
                "returned",
                rows.size(),
                "parameters",
                List.of()));
    }

    Reply withQueryId(String id) {
        if (!(body.get("data") instanceof Map<?, ?> data)) {
            return this;
        }
        Map<Object, Object> identified = new HashMap<>(data);
        identified.put("queryId", id);
        Map<String, Object> changed = new HashMap<>(body);
        changed.put("data", identified);
        return new Reply(status, changed);
    }

    /** COPY's result: a row for each file, or the form for none. */
    public static Reply copied(List<List<Object>> files) {
        return files.isEmpty()
                ? shown(List.of("status"), List.of(List.of("Copy executed with 0 files processed.")), COPY)
                : shown(
                        List.of(
                                "file",
                                "status",
                                "rows_parsed",
                                "rows_loaded",
                                "first_error",
                                "first_error_line",
                                "first_error_column_name"),
                        files,
                        COPY);
    }
}
