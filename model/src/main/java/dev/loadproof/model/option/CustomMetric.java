package dev.loadproof.model.option;

import dev.loadproof.config.Setting;

/** An aggregate in the user's SQL, of the table or else of each selected column, for which {} stands. */
public record CustomMetric(String name, ColumnSelector columns, PerSide sql) {
    public static CustomMetric read(Setting metric) {
        ColumnSelector columns = ColumnSelector.read(metric, "name", "source", "target", "sql");
        PerSide sql = PerSide.inMembersOf(metric);
        if (sql.source() == null || sql.target() == null) {
            throw metric.error("a metric needs SQL for both sides: \"sql\", or \"source\" and \"target\".");
        }
        return new CustomMetric(metric.required("name").text(), columns, sql);
    }
}
