package dev.loadproof.comparison.metrics;

import static java.util.stream.Collectors.joining;

import dev.loadproof.comparison.Side;
import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.PartitionSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.ValueSql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the measures give on one side, by partition. Without a partitioning there is one group, under the empty name. */
final class Readings {
    static final int MOST_PARTITIONS = 10_000;
    private static final int MEASURES_PER_STATEMENT = 400;
    private static final int MOST_CELLS = 500_000;

    private Readings() {}

    static Map<Optional<String>, @Nullable Object[]> of(
            Session session, Side side, List<Measure> measures, @Nullable PartitionSql by) {
        Map<Optional<String>, @Nullable Object[]> groups = new HashMap<>();
        ValueSql values = side.dialect().values();
        int most = Math.min(MOST_PARTITIONS, MOST_CELLS / measures.size());
        for (int from = 0; from < measures.size(); from += MEASURES_PER_STATEMENT) {
            int offset = from;
            List<Measure> some = measures.subList(from, Math.min(measures.size(), from + MEASURES_PER_STATEMENT));
            String select =
                    some.stream().map(measure -> measure.sql().apply(side)).collect(joining(", ", "SELECT ", ""));
            String sql = by == null
                    ? select + " FROM " + side.rows()
                    : side.dialect()
                            .limited(
                                    select + ", " + values.toTextSql(by.value()) + " FROM " + side.rows() + " GROUP BY "
                                            + values.toTextSql(by.value()),
                                    most + 1);
            session.forEach(sql, row -> {
                Optional<String> name = by == null
                        ? Optional.empty()
                        : Optional.ofNullable(values.read(row, some.size() + 1, by.value()))
                                .map(by.value().domain()::canonical);
                @Nullable Object[] group = groups.computeIfAbsent(name, first -> new Object[measures.size()]);
                for (int i = 0; i < some.size(); i++) {
                    group[offset + i] = some.get(i).read(row, i + 1, side);
                }
            });
            if (groups.size() > most) {
                throw LoadproofException.invalid("partition-by gives the " + side.role() + " more than " + most
                        + " partitions. Choose a coarser value, such as a month.");
            }
        }
        return groups;
    }
}
