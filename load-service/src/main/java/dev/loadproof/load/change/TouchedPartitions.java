package dev.loadproof.load.change;

import static java.util.stream.Collectors.joining;

import dev.loadproof.config.Names;
import dev.loadproof.configuration.Config;
import dev.loadproof.model.option.PerSide;
import dev.loadproof.model.option.TableOption;
import dev.loadproof.model.option.TableOptions;
import dev.loadproof.model.outcome.Disclosure;
import dev.loadproof.model.reference.TableReference;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.PartitionSql;
import dev.loadproof.warehouse.load.Writer;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.Operand;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partitions that a load puts rows into or takes rows out of. */
final class TouchedPartitions {
    private TouchedPartitions() {}

    static @Nullable List<@Nullable String> together(
            @Nullable List<@Nullable String> some, @Nullable List<@Nullable String> more) {
        if (some == null || more == null) {
            return null;
        }
        Set<@Nullable String> all = new LinkedHashSet<>(more);
        all.addAll(some);
        return all.size() > PartitionSql.MOST_VALUES ? null : new ArrayList<>(all);
    }
    /** Null where they cannot be told, which stands for the whole table.
     *
     * @param queries each gives rows with the filled columns */
    static @Nullable List<@Nullable String> in(
            List<String> queries, Writer writer, Layout layout, TableReference table, Config config) {
        List<TableOptions> all = config.optionsOf(table);
        String by = config.partitionByOf(table).orElse(null);
        Disclosure disclosure = config.disclosureOf(table);
        if (by == null || !disclosure.showsPartitions()) {
            return null;
        }
        Names<Column> filled = new Names<>(layout.filled(), Column::name);
        Column column = filled.find(by)
                .or(() -> all.stream()
                        .flatMap(options -> Stream.ofNullable(
                                options.get(TableOption.RENAME).get(by)))
                        .flatMap(name -> filled.find(name).stream())
                        .findFirst())
                .orElse(null);
        // A rule or a zone can move a row into another partition than the one that it is stored in.
        boolean mayMove = all.stream()
                .anyMatch(options -> !options.get(TableOption.TIMEZONE).equals(ZoneOffset.UTC)
                        || !options.get(TableOption.SELECT).equals(PerSide.NEITHER));
        if (column == null || mayMove || !disclosure.shows(column.name())) {
            return null;
        }
        Dialect dialect = writer.session().dialect();
        String value = dialect.values()
                .toTextSql(new PartitionSql(dialect, Operand.of("p." + writer.quote(column.name()), column.type()))
                        .value());
        String distinct = queries.stream()
                .map(query -> "SELECT DISTINCT " + value + " AS v FROM (" + query + ") p")
                .collect(joining(" UNION ", "SELECT v FROM (", ") u ORDER BY 1"));
        String limited = dialect.limited(distinct, PartitionSql.MOST_VALUES + 1);
        List<@Nullable String> found = writer.sql().<@Nullable String>query(limited, row -> row.getString(1));
        return found.size() > PartitionSql.MOST_VALUES ? null : found;
    }
}
