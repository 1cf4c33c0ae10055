package dev.loadproof.cli;

import dev.loadproof.config.LoadproofException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that set a comparison's options. Each has the name of its key in loadproof.yml. */
final class CompareFlags {
    @Option(
            names = "--key",
            split = ",",
            paramLabel = "COLUMN",
            description = "The columns that identify a row (default: the primary key, else one that is inferred).")
    private @Nullable List<String> key;

    @Option(names = "--no-key", description = "Compare whole rows, and look for no key.")
    private boolean noKey;

    @Option(names = "--strict-key", arity = "0", description = "Make a NULL or repeated key an error.")
    private @Nullable Boolean strictKey;

    @Option(names = "--exclude", split = ",", paramLabel = "COLUMN", description = "Leave these columns out.")
    private @Nullable List<String> exclude;

    @Option(
            names = "--include",
            split = ",",
            paramLabel = "COLUMN",
            description = "Compare only these columns, and the key.")
    private @Nullable List<String> include;

    @Option(
            names = "--rename",
            split = ",",
            paramLabel = "OLD=NEW",
            description = "The target's name for a column or a table of the source.")
    private @Nullable Map<String, String> rename;

    @Option(
            names = "--exclude-tables",
            split = ",",
            paramLabel = "PATTERN",
            description = "Leave these tables out of a sweep, as in tmp_*.")
    private @Nullable List<String> excludeTables;

    @Option(
            names = "--where",
            paramLabel = "SQL",
            description = "Compare only the rows that meet this condition, on both sides.")
    private @Nullable String where;

    @Option(names = "--source-where", paramLabel = "SQL", description = "A condition for the source alone.")
    private @Nullable String sourceWhere;

    @Option(names = "--target-where", paramLabel = "SQL", description = "A condition for the target alone.")
    private @Nullable String targetWhere;

    @Option(
            names = "--select",
            paramLabel = "SQL",
            description = "Compare this select list, or this query on {table}, in place of the columns.")
    private @Nullable String select;

    @Option(
            names = "--mask",
            split = ",",
            paramLabel = "COLUMN",
            description = "Compare these columns, but never show their values.")
    private @Nullable List<String> mask;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone in which a zoneless time is read against a zoned one (default: UTC).")
    private @Nullable String timezone;

    @Option(
            names = "--schema",
            paramLabel = "strict|lenient",
            description = "With lenient, findings about types are only warnings.")
    private @Nullable String schema;

    @Option(
            names = "--levels",
            split = ",",
            paramLabel = "LEVEL",
            description = "Any of schema, metrics and rows (default: schema and rows, and metrics for a mismatch).")
    private @Nullable List<String> levels;

    @Option(
            names = "--partition-by",
            paramLabel = "COLUMN",
            description = "Give metrics for each value of this column or expression.")
    private @Nullable String partitionBy;

    @Option(
            names = "--sample-partitions",
            paramLabel = "N",
            description = "Compare rows in only so many partitions, and metrics in all.")
    private @Nullable String samplePartitions;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "How far metrics may be apart (default: 0.001 for floats, 0 for exact numbers).")
    private @Nullable String tolerance;

    @Option(
            names = "--strategy",
            paramLabel = "NAME",
            description = "auto (the default), native, portable or streamed.")
    private @Nullable String strategy;

    @Option(
            names = "--max-differences",
            paramLabel = "N",
            description = "List at most so many differing rows per table (default: 1000). The counts stay exact.")
    private @Nullable String maxDifferences;

    @Option(
            names = "--on-too-many",
            paramLabel = "truncate|fail",
            description = "Cut a longer list (the default), or refuse it whole.")
    private @Nullable String onTooMany;

    @Option(
            names = "--stop-after",
            paramLabel = "N",
            description = "End the work at so many differences. The counts are then a lower bound.")
    private @Nullable String stopAfter;

    @Option(
            names = "--time-limit",
            paramLabel = "TIME",
            description = "Stop a comparison's queries after this long (default: 6h).")
    private @Nullable String timeLimit;

    @Option(names = "--role", paramLabel = "NAME", description = "The role to read in, on Snowflake.")
    private @Nullable String role;

    @Option(names = "--show-sql", arity = "0", description = "Print the statements that were run.")
    private @Nullable Boolean showSql;

    @Mixin
    private CsvFlags csv;

    Request request() {
        if (noKey && key != null) {
            throw LoadproofException.invalid("--key and --no-key contradict each other. Give one of them.");
        }
        return new Request()
                .with("key", noKey ? List.of() : key)
                .with("strictKey", strictKey)
                .with("exclude", exclude)
                .with("include", include)
                .with("rename", rename)
                .with("excludeTables", excludeTables)
                .with("where", where)
                .with("sourceWhere", sourceWhere)
                .with("targetWhere", targetWhere)
                .with("select", select)
                .with("mask", mask)
                .with("timezone", timezone)
                .with("schema", schema)
                .with("levels", levels)
                .with("partitionBy", partitionBy)
                .with("samplePartitions", samplePartitions)
                .with("tolerance", tolerance)
                .with("strategy", strategy)
                .with("maxDifferences", maxDifferences)
                .with("onTooMany", onTooMany)
                .with("stopAfter", stopAfter)
                .with("timeLimit", timeLimit)
                .with("role", role)
                .with("showSql", showSql)
                .with("csv", csv.given());
    }
}
