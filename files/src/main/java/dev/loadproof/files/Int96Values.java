package dev.loadproof.files;

import dev.loadproof.warehouse.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/**
 * What a column of INT96 timestamps holds. The format has nanoseconds in any year; DuckDB has either nanoseconds or the
 * years far from 1970, and drops the other without a word.
 */
record Int96Values(boolean haveNanoseconds, boolean haveFarYears) {
    /** @param position the column's place in the file, from 1 */
    static Int96Values of(Session duckDb, Path file, int position, boolean isPlain) {
        BinaryOperator<String> query =
                (select, type) -> "SELECT " + select + " FROM (SELECT #" + position + " AS v FROM "
                        + ParquetFile.reader(duckDb.dialect(), List.of(file), ", int96_as = '" + type + "'") + ")";
        String tests = isPlain
                ? "bool_or(CASE WHEN isfinite(v) THEN epoch_ns(v) % 1000 <> 0 END), bool_or(isinf(v))"
                : "bool_or(regexp_matches(CAST(v AS VARCHAR), ':\\d\\d[.]\\d{7}')), bool_or(contains(CAST(v AS VARCHAR), 'infinity'))";
        Int96Values near = duckDb.one(
                query.apply(tests, "timestamp_ns"), row -> new Int96Values(row.getBoolean(1), row.getBoolean(2)));
        Predicate<String> holds = sql -> duckDb.one(sql, row -> row.getBoolean(1));
        // Only a struct shows the nanoseconds of far years, but a day that has overflowed would crash DuckDB there.
        boolean hidesNanoseconds = isPlain
                && near.haveFarYears
                && holds.test(query.apply("bool_and(year(v) BETWEEN 0 AND 10000)", "timestamp"))
                && holds.test(query.apply("bool_or(regexp_matches(CAST(v.time AS VARCHAR), '[.]\\d{7}'))", "struct"));
        return hidesNanoseconds ? new Int96Values(true, true) : near;
    }
}
