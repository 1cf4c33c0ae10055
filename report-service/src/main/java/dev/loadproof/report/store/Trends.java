package dev.loadproof.report.store;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.config.Names;
import dev.loadproof.platform.http.Caller;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Verdicts over time. */
public record Trends(Store store) {
    /** Equal stretches of time, oldest first; the last one holds the present. */
    public record Trend(long bucketSeconds, List<Bucket> buckets) {}

    /** How many results have each verdict, by its name in lower case. */
    public record Bucket(Instant start, Map<String, Long> summary) {}

    private static final int MOST_BUCKETS = 31;
    private static final List<Duration> WIDTHS = Stream.of("PT2M", "PT15M", "PT1H", "PT6H", "P1D", "P7D", "P30D")
            .map(Duration::parse)
            .toList();

    public Trend over(Duration span, Instant now, Caller caller) {
        Duration width = WIDTHS.stream()
                .filter(candidate -> span.dividedBy(candidate) <= MOST_BUCKETS)
                .findFirst()
                .orElseThrow(() -> LoadproofException.invalid("The span is too long. Ask for 900d or less."));
        long micros = width.toNanos() / 1000;
        long last = Store.micros(now) / micros;
        long first = last - Math.max(1, span.dividedBy(width)) + 1;
        List<Bucket> buckets = LongStream.rangeClosed(first, last)
                .mapToObj(index -> new Bucket(Instant.EPOCH.plus(width.multipliedBy(index)), new TreeMap<>()))
                .toList();
        String tables = caller.mayTouchAll() ? "" : ", source, target";
        store.read(sql -> sql.bind(
                        "SELECT count(*), read_at / " + micros + " AS bucket, verdict" + tables
                                + " FROM outcome WHERE read_at >= ? AND read_at < ? AND verdict <> 'WAITING' GROUP BY bucket, verdict"
                                + tables,
                        first * micros,
                        (last + 1) * micros)
                .query(rows -> {
                    while (rows.next()) {
                        if (caller.mayTouchAll() || caller.mayTouch(rows.getString(4), rows.getString(5))) {
                            buckets.get((int) (rows.getLong(2) - first))
                                    .summary
                                    .merge(Names.fold(rows.getString(3)), rows.getLong(1), Long::sum);
                        }
                    }
                    return buckets;
                }));
        return new Trend(width.toSeconds(), buckets);
    }
}
